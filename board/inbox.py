"""Everything that waits on a player. It is read from the games, so reading never clears it."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest

from accounts.models import User
from board import games
from board.models import Seat


@dataclass(frozen=True, kw_only=True)
class Task:
    game: str
    title: str
    who: str
    prompt: str
    url: str
    deadline: datetime | None = None
    match_id: int | None = None


def waiting(request: HttpRequest) -> list[Task]:
    """Soonest deadline first. Several parts of a page want this, so it is read once a request."""
    if "waiting" not in vars(request):
        player = getattr(request, "user", None)
        vars(request)["waiting"] = _tasks(player) if isinstance(player, User) else []
    tasks: list[Task] = vars(request)["waiting"]
    return tasks


def _tasks(player: User) -> list[Task]:
    in_fights = [
        Task(
            game=seat.match.game,
            title=seat.match.thread.title,
            who=seat.name,
            prompt=seat.prompt,
            url=seat.match.thread.last_post_url,
            deadline=seat.match.deadline,
            match_id=seat.match_id,
        )
        for seat in Seat.objects.waiting_on(player)
    ]
    return [*in_fights, *(task for game in games.every() for task in game.tasks(player))]
