"""The current time. The demo can shift it into the past."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.utils import timezone

_ago: ContextVar[timedelta] = ContextVar("ago", default=timedelta())


def now() -> datetime:
    """In UTC, so that adding hours to it adds real hours."""
    return timezone.now() - _ago.get()


@contextmanager
def backdated(ago: timedelta) -> Iterator[None]:
    """Lets the demo play out a past through the ordinary services."""
    token = _ago.set(ago)
    try:
        yield
    finally:
        _ago.reset(token)
