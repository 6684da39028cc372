"""Everything that waits on a player. It is read from the games, so reading never clears it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.http import HttpRequest

from accounts.models import User
from board import games
from board.models import Seat
from board.models.threads import post_url

NO_DEADLINE = datetime.max.replace(tzinfo=UTC)
# Every page asks for these, so it reads a few columns and builds no models.
WAITING_SEATS = (
    Seat.objects.exclude(prompt="")
    .order_by()
    .values_list(
        "name",
        "prompt",
        "match",
        "match__game",
        "match__deadline",
        "match__thread__title",
        "match__thread__post_count",
    )
)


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
    return [*_in_fights(player), *(task for game in games.every() for task in game.tasks(player))]


def _in_fights(player: User) -> list[Task]:
    seats = WAITING_SEATS.filter(player=player.pk)
    tasks = [
        Task(
            game=game,
            title=title,
            who=name,
            prompt=prompt,
            url=post_url(match_id, post_count),
            deadline=deadline,
            match_id=match_id,
        )
        for name, prompt, match_id, game, deadline, title, post_count in seats
    ]
    return sorted(tasks, key=lambda task: (task.deadline or NO_DEADLINE, task.match_id))
