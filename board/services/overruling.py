"""A moderator's rulings on a fight. The game says what each one means."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from accounts.models import User
from board import games
from board.models import Match, Ruling
from board.referee import Refusal, Slip, counted
from board.services import log, rulings, undo
from board.time import now


@contextmanager
def ruling_on(
    match: Match, moderator: User, summary: str, reason: str, *, back_to: datetime | None = None
) -> Iterator[Any]:
    """The locked match, with the ruling posted. It reaches back to the last turn unless told."""
    with log.locked(games.get(match.game).model, match.pk) as current:
        last_turn = current.last_turn_up_to(current.entry_count)
        rulings.issue(
            moderator=moderator,
            summary=summary,
            reason=reason,
            about=current.thread,
            thread=current.thread,
            since=back_to or (last_turn.at if last_turn else None),
            reversal={"move": current.last_move} if current.opening else {},
        )
        yield current


def undo_turn(*, moderator: User, match: Match, number: int, reason: str) -> None:
    entry = match.entries.get(number=number)
    summary = f"Turn № {entry.post.number} is undone, with all after it"
    turn = match.last_turn_up_to(number)
    with ruling_on(match, moderator, summary, reason, back_to=turn.at if turn else None) as current:
        undo.undo_from(current, entry)


def correct_health(*, moderator: User, match: Match, name: str, health: int, reason: str) -> None:
    game = games.get(match.game)
    summary = f"The {game.health_name} of {name} is corrected to {health}"
    with ruling_on(match, moderator, summary, reason) as current:
        game.overrule.correct_health(_running(current), name, health)


def forfeit(*, moderator: User, match: Match, name: str, reason: str) -> None:
    with ruling_on(match, moderator, f"{name} forfeits", reason) as current:
        games.get(match.game).overrule.forfeit(_running(current), name)


def draw(*, moderator: User, match: Match, reason: str) -> None:
    with ruling_on(match, moderator, "The fight is drawn", reason) as current:
        games.get(match.game).overrule.draw(_running(current))


def void(*, moderator: User, match: Match, reason: str) -> None:
    """It counts for nothing, and whatever it gave is taken back."""
    began = match.entries.get(number=1).at
    with ruling_on(match, moderator, "The fight is void", reason, back_to=began) as current:
        if current.status == Match.Status.CALLED_OFF:
            raise Refusal("This fight has already been called off.")
        if current.opening:
            games.get(match.game).overrule.void(current)
        else:
            log.append(current, Slip(headline="There is no fight"))
            log.stand(current, Match.Status.CALLED_OFF, "Void")


def extend(*, moderator: User, match: Match, hours: int, reason: str) -> None:
    with extending(match, moderator, hours, reason) as current:
        add_time(current, hours)


@contextmanager
def extending(
    match: Match, moderator: User, hours: int, reason: str, proviso: str = ""
) -> Iterator[Any]:
    """The locked match, with the ruling posted that gives it more time."""
    summary = f"The clock is extended by {counted(hours, 'hour')}{proviso}"
    with log.locked(games.get(match.game).model, match.pk) as current:
        thread = current.thread
        # More time overturns nothing, so it reaches no further back than now.
        rulings.issue(
            moderator=moderator,
            summary=summary,
            reason=reason,
            about=thread,
            aspect="clock",
            thread=thread,
            since=now(),
        )
        yield current


def extend_all(*, moderator: User, hours: int, reason: str) -> int:
    """Returns how many. It favours nobody, so an officer's own fights are included."""
    summary = f"Every clock is extended by {counted(hours, 'hour')}"
    rulings.check_moderator(moderator)
    rulings.publish(
        Ruling(moderator=moderator, role=moderator.role, summary=summary, reason=reason), []
    )
    matches = Match.objects.filter(deadline__isnull=False).only("game").order_by("pk")
    for match in matches:
        with log.locked(games.get(match.game).model, match.pk) as current:
            if current.deadline:
                slip = Slip(headline=summary, lines=(f"Ruled by {moderator}: {reason}",))
                log.append(current, slip, affects=current.seats.exclude(prompt=""))
                add_time(current, hours)
    return len(matches)


def add_time(match: Match, hours: int, *, freeze: bool = False) -> None:
    """`freeze` stops the extra time being used to grow stronger."""
    games.get(match.game).overrule.set_deadline(match, later_by(match, hours), freeze=freeze)


def later_by(match: Match, hours: int) -> datetime:
    if match.deadline is None:
        raise Refusal("No clock is running.")
    return max(match.deadline, now()) + timedelta(hours=hours)


def _running(match: Match) -> Match:
    if match.status != Match.Status.RUNNING:
        raise Refusal("That can be ruled only while the fight is under way.")
    return match
