"""Deletes what has expired, and that nothing else would ever look at again."""

from django.db import connection

from accounts.models import Session
from board.fights import outages
from board.models import Device
from board.notifications import devices
from board.time import now

AT_ONCE = 2000  # rows, so that the write lock is not held for long


def clear_expired() -> None:
    """It waits until the date is trusted, or a clock that jumps ahead would sign everyone out."""
    if not outages.is_date_trusted():
        return
    expired = Session.objects.filter(expire_date__lt=now())
    Session.objects.filter(pk__in=expired.values("pk")[:AT_ONCE]).delete()
    Device.objects.exclude(pk__in=devices.signed_in_now()).delete()
    with connection.cursor() as cursor:  # Django's cache clears these only once its table is full
        moment = connection.ops.adapt_datetimefield_value(now())
        cursor.execute("DELETE FROM cache WHERE expires < %s", [moment])
