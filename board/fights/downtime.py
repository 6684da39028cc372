"""Time in which the site could not take a move counts against nobody.

Every `serve` writes one shared heartbeat, so a gap in it is time when none of them could write.
Whoever first finds a gap closes it, and in the same transaction owes it to every running clock.
A jump of the machine's clock looks the same, and a jump back is a gap of less than nothing.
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
from board.referee import Slip, counted
from board.time import now

SHORTEST_OUTAGE = timedelta(seconds=3)
# Less waits until the deadline comes, so that a restart does not post in every fight.
WORTH_A_POST = timedelta(minutes=1)
LONGEST_DOUBT = timedelta(days=1)  # in which an operator can put a wrong clock right
LEAST_LEFT = timedelta(hours=24)  # that a jump back leaves on a clock
LARGEST_MOVE = 512 * 1024  # bytes written, with its indexes
MICROSECOND = timedelta(microseconds=1)
UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True, kw_only=True)
class GivenBack(Slip):
    microseconds: int


def beat() -> None:
    catch_up(is_serving=True)


def catch_up(*, is_serving: bool = False) -> None:
    """Comes before any deadline is judged. It raises if the site still cannot take a move."""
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
    if gap < -WORTH_A_POST:  # nothing may wait for a time that was wrong
        timers += [(it.objects.filter(due_at__gt=now()), "due_at") for it in (Job, Outgoing)]
        for model in (Season, Tournament):
            model.objects.exclude(due_at=None).update(due_at=now())
        cache.clear()
    for rows, field in timers:
        rows.update(**{field: F(field) + gap})


def _trusted_from(row: Heartbeat, moment: datetime, gap: timedelta) -> datetime:
    if gap < timedelta():
        return moment
    return max(moment + min(gap, LONGEST_DOUBT), row.date_is_trusted_from or moment)


def is_date_trusted() -> bool:
    """Comes before what goes by the calendar and cannot be undone, such as a season's end."""
    catch_up()
    return not Heartbeat.objects.filter(date_is_trusted_from__gt=now()).exists()


def is_cut_off() -> bool:
    return Heartbeat.objects.filter(is_cut_off=True, reached_url=settings.SITE_URL).exists()


def stop_watching() -> None:
    """For a site that is served some other way, where a gap between ticks is no outage."""
    catch_up()
    Heartbeat.objects.update(at=None, is_cut_off=False)


def count_as_given_back(span: timedelta) -> None:
    """An operator has extended every clock by hand, so that much of a gap is not given again."""
    gap = Heartbeat.objects.filter(at__lt=now() - SHORTEST_OUTAGE)
    gap.update(at=Least(F("at") + span, now()))


def is_being_served() -> bool:
    """Listens for a beat, so it may take a few seconds."""
    heartbeat = Heartbeat.objects.values_list("at", flat=True)
    try:
        if (last := heartbeat.first()) is None or now() - last > 3 * SHORTEST_OUTAGE:
            return False
        time.sleep(SHORTEST_OUTAGE.seconds)
        return heartbeat.first() != last
    except DatabaseError:  # new, from an earlier release, or damaged
        return False


def can_take_a_move() -> bool:
    """Never waits. A busy database will do, unless it has been busy for as long as a move waits."""
    try:
        try:
            with locks.without_waiting():
                catch_up()
        except OperationalError as error:
            too_long = now() - timedelta(seconds=settings.SECONDS_A_WRITE_WAITS)
            return locks.is_busy(error) and not Heartbeat.objects.filter(at__lt=too_long).exists()
    except DatabaseError:
        return False
    return True


@receiver(got_request_exception)
def _doubt(**_: object) -> None:
    if isinstance(sys.exception(), locks.CANNOT_WRITE):
        with locks.unless_busy():
            Heartbeat.objects.update(is_doubted=True)


def owed_much() -> QuerySet[Fight]:
    return Fight.objects.filter(Q(time_owed__gte=WORTH_A_POST) | Q(time_owed__lte=-WORTH_A_POST))


def is_due(fight: Fight) -> bool:
    return fight.time_owed is not None and (
        fight.is_overdue or abs(fight.time_owed) >= WORTH_A_POST
    )


def give_back(fight: Fight) -> None:
    """Inside `log.changing`. To the game it is a clock that was stopped, and now runs again."""
    owed, fight.time_owed = fight.time_owed, None
    if owed and fight.deadline and games.of(fight).clock.needs_this_site(fight):
        headline = f"The site was down for {_in_words(owed)}, and the clock gives that time back"
        if owed < timedelta():
            headline = (
                f"The site’s clock was put back by {_in_words(-owed)}, and so is the deadline"
            )
            owed = max(owed, min(now() + LEAST_LEFT - fight.deadline, timedelta()))
        log.append(fight, GivenBack(headline=headline, microseconds=owed // MICROSECOND))
        deadline, fight.deadline = fight.deadline + owed, None
        games.of(fight).clock.set_deadline(fight, deadline)


def given_since(fight: Fight, moment: datetime) -> timedelta:
    entries = fight.entries.filter(at__gte=moment, outcome__has_key="microseconds")
    return MICROSECOND * sum(
        each["microseconds"] for each in entries.values_list("outcome", flat=True)
    )


def _in_words(span: timedelta) -> str:
    seconds, parts = round(span.total_seconds()), []
    for unit, size in UNITS:
        count, seconds = divmod(seconds, size)
        parts += [counted(count, unit)] if count else []
    return " and ".join(parts[:2])
