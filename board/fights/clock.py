"""Moving a fight's deadline, and stopping it. `lifecycle` says what happens when it passes."""

from datetime import datetime, timedelta

from board.fights import games
from board.models import Match
from board.referee import Refusal
from board.time import now


def add_time(match: Match, hours: int) -> None:
    games.of(match).clock.set_deadline(match, later_by(match, hours))


def later_by(match: Match, hours: int) -> datetime:
    if match.deadline is None:
        raise Refusal("No clock is running.")
    return max(_due(match, match.deadline), now()) + timedelta(hours=hours)


def stop(match: Match) -> None:
    if match.deadline:
        match.time_left = max(_due(match, match.deadline) - now(), timedelta())
        match.deadline = match.remind_at = match.time_owed = None


def restart(match: Match) -> None:
    """A stopped clock runs again, with the time that it had left."""
    if match.time_left is not None:
        deadline, match.time_left = now() + match.time_left, None
        games.of(match).clock.set_deadline(match, deadline)


def _due(match: Match, deadline: datetime) -> datetime:
    """With any downtime that the deadline does not show yet."""
    return deadline + (match.time_owed or timedelta())
