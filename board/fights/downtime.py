"""Time in which the site could not take a move counts against nobody.

Every `serve` writes one shared heartbeat, so a gap in it is time when none of them could write.
Whoever first notices a gap closes it, and in the same transaction owes it to every running clock.
"""

import os
import sys
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.core.signals import got_request_exception
from django.db import DatabaseError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Least
from django.dispatch import receiver

from board import locks
from board.fights import games, log
from board.models import Heartbeat, Leg, Match
from board.referee import Slip, counted
from board.time import now

SHORTEST_OUTAGE = timedelta(seconds=3)
# Less waits until the deadline comes, so that a restart does not post in every fight.
WORTH_A_POST = timedelta(minutes=1)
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
        last, moment = Heartbeat.objects.select_for_update().get_or_create(pk=1)[0].at, now()
        if last and moment - last > SHORTEST_OUTAGE:
            was_running = Q(deadline__gt=last) | Q(deadline__isnull=False, time_owed__isnull=False)
            owed = Coalesce(F("time_owed"), timedelta()) + (moment - last)
            Match.objects.filter(was_running).update(time_owed=owed)
            legs = Leg.objects.filter(is_closed=False, ends_at__gt=last)
            legs.update(ends_at=F("ends_at") + (moment - last))
        at = max(last or moment, moment) if last or is_serving else None
        heartbeat.update(at=at, is_doubted=False, ballast=os.urandom(8))


def stop_watching() -> None:
    """For a site that is served some other way, where a gap between ticks is no outage."""
    catch_up()
    Heartbeat.objects.update(at=None)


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


def owed_much() -> QuerySet[Match]:
    return Match.objects.filter(time_owed__gte=WORTH_A_POST)


def is_due(match: Match) -> bool:
    return match.time_owed is not None and (match.is_overdue or match.time_owed >= WORTH_A_POST)


def give_back(match: Match) -> None:
    """Inside `log.changing`. To the game it is a clock that was stopped, and now runs again."""
    owed, match.time_owed = match.time_owed, None
    if owed and match.deadline and games.of(match).needs_this_site(match):
        headline = f"The site was down for {_in_words(owed)}, and the clock gives that time back"
        log.append(match, GivenBack(headline=headline, microseconds=owed // MICROSECOND))
        deadline, match.deadline = match.deadline + owed, None
        games.of(match).set_deadline(match, deadline)


def given_since(match: Match, moment: datetime) -> timedelta:
    entries = match.entries.filter(at__gte=moment, outcome__has_key="microseconds")
    return MICROSECOND * sum(
        each["microseconds"] for each in entries.values_list("outcome", flat=True)
    )


def _in_words(span: timedelta) -> str:
    seconds, parts = round(span.total_seconds()), []
    for unit, size in UNITS:
        count, seconds = divmod(seconds, size)
        parts += [counted(count, unit)] if count else []
    return " and ".join(parts[:2])
