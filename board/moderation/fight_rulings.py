"""A moderator's rulings on a fight. `board.fights` makes the changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any

from accounts.models import User
from board import roles
from board.fights import games, lifecycle, log, undo
from board.fights.clock import add_time
from board.fights.interfaces import Ending
from board.models import Fight, Ruling
from board.moderation import batches, rulings
from board.moderation.record_changes import recorded
from board.moderation.snapshots import Root
from board.referee import Slip, counted
from board.time import now


@contextmanager
def ruling_on(
    fight: Fight, moderator: User, summary: str, reason: str, *, back_to: datetime | None = None
) -> Iterator[Any]:
    """Post a ruling that affects play since `back_to` or the last turn. Yield the locked fight."""
    with recorded(fight), log.changing(Fight, fight.pk) as current:
        last_turn = current.last_turn_up_to(current.entry_count)
        since = back_to or (last_turn.at if last_turn else None)
        rulings.issue_in(current.thread, moderator, summary, reason, since=since)
        yield current


def undo_turn(*, moderator: User, fight: Fight, number: int, reason: str) -> None:
    entry = fight.entries.get(number=number)
    summary = f"Turn #{entry.post.number} is undone, with all after it"
    turn = fight.last_turn_up_to(number)
    with ruling_on(fight, moderator, summary, reason, back_to=turn.at if turn else None) as current:
        undo.undo_from(current, entry)


def correct_health(*, moderator: User, fight: Fight, name: str, health: int, reason: str) -> None:
    game = games.of(fight)
    is_hidden = name in game.pages.hidden_from(games.load(fight), None)
    summary = f"The {game.health_name} of {name} is corrected{'' if is_hidden else f' to {health}'}"
    with ruling_on(fight, moderator, summary, reason) as current:
        lifecycle.impose(current, partial(game.moderation.health_correction, current, name, health))


def forfeit(*, moderator: User, fight: Fight, name: str, reason: str) -> None:
    with ruling_on(fight, moderator, f"{name} forfeits", reason) as current:
        lifecycle.forfeit(current, name)


def draw(*, moderator: User, fight: Fight, reason: str) -> None:
    with ruling_on(fight, moderator, "The fight is drawn", reason) as current:
        lifecycle.impose(current, partial(games.of(fight).rules.ending, Ending.DRAW))


def void(*, moderator: User, fight: Fight, reason: str) -> None:
    began = fight.entries.get(number=1).at
    with ruling_on(fight, moderator, "The fight is void", reason, back_to=began) as current:
        lifecycle.void(current)


def extend(*, moderator: User, fight: Fight, hours: int, reason: str) -> None:
    with extending(fight, moderator, hours, reason) as current:
        add_time(current, hours)


@contextmanager
def extending(
    fight: Fight, moderator: User, hours: int, reason: str, proviso: str = ""
) -> Iterator[Any]:
    """Post a ruling that extends the clock, and yield the locked fight."""
    summary = f"The clock is extended by {counted(hours, 'hour')}{proviso}"
    with recorded(fight, aspect="clock"), log.changing(Fight, fight.pk) as current:
        # An extension reverses nothing, so an earlier ruling by the governor does not block it.
        rulings.issue_in(current.thread, moderator, summary, reason, aspect="clock", since=now())
        yield current


def extend_all(*, moderator: User, hours: int, reason: str) -> int:
    """Extend every clock, even in an officer's own fights, and return how many there were."""
    summary = f"Every clock is extended by {counted(hours, 'hour')}"
    roles.check_moderator(moderator)
    ruling = Ruling(moderator=moderator, summary=summary, reason=reason, subject="clocks")
    running = Fight.objects.filter(deadline__isnull=False)
    fights = [Root.of(each, "clock") for each in running.only("pk").order_by("deadline")]
    with recorded(*fights[: batches.AT_ONCE]):
        rulings.publish(ruling, [])  # players on turn are notified in their own threads
        ruling.parties.set(User.objects.filter(seats__fight__in=running).distinct())
        batches.carry_out(ruling, fights, "extend_clock", hours=hours)
    return len(fights)


@batches.register("extend_clock")
def _extend_one(ruling: Ruling, fight: Root, hours: int) -> list[str]:
    slip = Slip(headline=ruling.summary, lines=(f"Ruled by {ruling.moderator}: “{ruling.reason}”",))
    with log.changing(Fight, fight.pk) as current:
        if current.deadline:
            log.append(current, slip, affects=current.seats.exclude(task_code=""))
            add_time(current, hours)
    return []
