"""Moving a fight's deadline, and stopping it. `lifecycle` says what happens when it passes."""

from datetime import datetime, timedelta

from board.fights import games
from board.models import Fight
from board.referee import Refusal
from board.time import now


def add_time(fight: Fight, hours: int) -> None:
    games.of(fight).clock.set_deadline(fight, later_by(fight, hours))


def later_by(fight: Fight, hours: int) -> datetime:
    if fight.deadline is None:
        raise Refusal("No clock is running.")
    return max(_due(fight, fight.deadline), now()) + timedelta(hours=hours)


def stop(fight: Fight) -> None:
    if fight.deadline:
        fight.time_left = max(_due(fight, fight.deadline) - now(), timedelta())
        fight.deadline = fight.remind_at = fight.time_owed = None


def restart(fight: Fight) -> None:
    """Restarts a stopped clock with the time that it had left."""
    if fight.time_left is not None:
        deadline, fight.time_left = now() + fight.time_left, None
        games.of(fight).clock.set_deadline(fight, deadline)


def _due(fight: Fight, deadline: datetime) -> datetime:
    """The deadline, plus any downtime that has not been added to it yet."""
    return deadline + (fight.time_owed or timedelta())
