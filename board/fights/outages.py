"""Extends deadlines by any time in which the site could not accept a move.

Every `serve` process updates one shared heartbeat, so a gap in it is an outage. The first process
to find a gap adds it to `time_owed` of every running fight, in the transaction that closes the gap.
A jump of the system clock is treated as a gap too, and a jump back as a negative one.
"""

import os
import sys
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.signals import got_request_exception
from django.db import DatabaseError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Least
from django.dispatch import receiver

from board import locks
from board.fights import games, log
from board.models import Challenge, Fight, Heartbeat, Job, Leg, Outgoing, Season, Tournament
from board.models.heartbeat import SHORTEST_OUTAGE
from board.referee import Slip, counted
from board.time import now

# A shorter outage is added only at the deadline, so that a restart does not post in every fight.
SHORTEST_POSTED = timedelta(minutes=1)
LONGEST_DISTRUST = timedelta(days=1)  # time for an operator to correct a wrong system clock
LEAST_LEFT = timedelta(hours=24)  # the least time that a jump back leaves a player
LARGEST_MOVE = 512 * 1024  # bytes written, with its indexes
MICROSECOND = timedelta(microseconds=1)
UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True, kw_only=True)
class GivenBack(Slip):
    microseconds: int


def beat() -> None:
    record_outage(is_serving=True)


def record_outage(*, is_serving: bool = False) -> None:
    """Records any outage. Call it before judging a deadline. Raises if the database is down."""
    heartbeat = Heartbeat.objects.filter(pk=1)
    if heartbeat.filter(is_doubted=True).exists():
        heartbeat.update(ballast=os.urandom(LARGEST_MOVE))  # a nearly full disk takes a small write
    with transaction.atomic():
        row, moment = Heartbeat.objects.select_for_update().get_or_create(pk=1)[0], now()
        is_cut_off = row.is_cut_off and row.reached_url == settings.SITE_URL
        gap = moment - (row.at or moment)
        if abs(gap) > (timedelta() if is_cut_off else SHORTEST_OUTAGE):
            _move_every_clock(moment - gap, gap)
            heartbeat.update(date_is_trusted_from=_trusted_from(row, moment, gap))
        is_a_small_step_back = -SHORTEST_OUTAGE <= gap < timedelta() and not is_cut_off
        at = (row.at if is_a_small_step_back else moment) if row.at or is_serving else None
        heartbeat.update(at=at, is_doubted=False, is_cut_off=is_cut_off, ballast=os.urandom(8))


def _move_every_clock(last: datetime, gap: timedelta) -> None:
    was_running = Q(deadline__gt=last) | Q(deadline__isnull=False, time_owed__isnull=False)
    Fight.objects.filter(was_running).update(time_owed=Coalesce(F("time_owed"), timedelta()) + gap)
    timers: list[tuple[QuerySet[Any], str]] = [
        (Leg.objects.filter(is_closed=False, ends_at__gt=last), "ends_at"),
        (Challenge.objects.filter(status=Challenge.Status.OPEN, lapses_at__gt=last), "lapses_at"),
    ]
    if gap < -SHORTEST_POSTED:  # due times that were set by the wrong clock
        timers += [(it.objects.filter(due_at__gt=now()), "due_at") for it in (Job, Outgoing)]
        for model in (Season, Tournament):
            model.objects.exclude(due_at=None).update(due_at=now())
        cache.clear()
    for rows, field in timers:
        rows.update(**{field: F(field) + gap})


def _trusted_from(row: Heartbeat, moment: datetime, gap: timedelta) -> datetime:
    if gap < timedelta():
        return moment
    return max(moment + min(gap, LONGEST_DISTRUST), row.date_is_trusted_from or moment)


def is_date_trusted() -> bool:
    """False just after a gap. Check it before an irreversible step, such as ending a season."""
    record_outage()
    return not Heartbeat.objects.filter(date_is_trusted_from__gt=now()).exists()


def is_cut_off() -> bool:
    return Heartbeat.objects.filter(is_cut_off=True, reached_url=settings.SITE_URL).exists()


def stop_watching() -> None:
    """Turns outage detection off, for a site where `tick` is run in place of `serve`."""
    record_outage()
    Heartbeat.objects.update(at=None, is_cut_off=False)


def count_as_given_back(span: timedelta) -> None:
    """Shortens the current gap by the time that an operator has already added to every clock."""
    gap = Heartbeat.objects.filter(at__lt=now() - SHORTEST_OUTAGE)
    gap.update(at=Least(F("at") + span, now()))


def is_being_served() -> bool:
    """Whether a `serve` process is running. Waits a few seconds for its heartbeat."""
    heartbeat = Heartbeat.objects.values_list("at", flat=True)
    try:
        if (last := heartbeat.first()) is None or now() - last > 3 * SHORTEST_OUTAGE:
            return False
        time.sleep(SHORTEST_OUTAGE.seconds)
        return heartbeat.first() != last
    except DatabaseError:  # the database is empty, not yet migrated, or damaged
        return False


def can_take_a_move() -> bool:
    """The health check. A locked database passes, until the lock outlasts a write's timeout."""
    try:
        try:
            with locks.without_waiting():
                record_outage()
        except OperationalError as error:
            too_long = now() - timedelta(seconds=settings.SECONDS_A_WRITE_WAITS)
            return locks.is_busy(error) and not Heartbeat.objects.filter(at__lt=too_long).exists()
    except DatabaseError:
        return False
    return True


@receiver(got_request_exception)
def _record_failed_write(**_: object) -> None:
    if isinstance(sys.exception(), locks.CANNOT_WRITE):
        with locks.unless_busy():
            Heartbeat.objects.update(is_doubted=True)


def fights_owed_time() -> QuerySet[Fight]:
    return Fight.objects.filter(
        Q(time_owed__gte=SHORTEST_POSTED) | Q(time_owed__lte=-SHORTEST_POSTED)
    )


def is_due(fight: Fight) -> bool:
    owed = fight.time_owed
    return owed is not None and (fight.is_overdue or abs(owed) >= SHORTEST_POSTED)


def give_back(fight: Fight) -> None:
    """Adds the time owed to the deadline. Call it inside `log.changing`."""
    owed, fight.time_owed = fight.time_owed, None
    if owed and fight.deadline and games.of(fight).clock.needs_this_site(fight):
        span = _format_duration(abs(owed))
        headline = f"The site was down for {span}, and the clock gives that time back"
        if owed < timedelta():
            headline = f"The site’s clock was put back by {span}, and so is the deadline"
            owed = max(owed, min(now() + LEAST_LEFT - fight.deadline, timedelta()))
        log.append(fight, GivenBack(headline=headline, microseconds=owed // MICROSECOND))
        deadline, fight.deadline = fight.deadline + owed, None
        games.of(fight).clock.set_deadline(fight, deadline)


def given_since(fight: Fight, moment: datetime) -> timedelta:
    entries = fight.entries.filter(at__gte=moment, outcome__has_key="microseconds")
    return MICROSECOND * sum(
        each["microseconds"] for each in entries.values_list("outcome", flat=True)
    )


def _format_duration(span: timedelta) -> str:
    seconds, parts = round(span.total_seconds()), []
    for unit, size in UNITS:
        count, seconds = divmod(seconds, size)
        parts += [counted(count, unit)] if count else []
    return " and ".join(parts[:2])
