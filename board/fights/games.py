"""The games that the board knows. Each registers a Game from its app's `game.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from board.fights import interfaces
from board.fights.interfaces import DRAW, TAKE_BACK, M
from board.models import Fight, Thread


@dataclass(frozen=True, kw_only=True)
class Game:
    slug: str
    model: type[Any]  # a child of Fight
    rules: interfaces.Rules[Any]
    tasks: interfaces.Tasks[Any]
    pages: interfaces.Pages[Any]
    effects: interfaces.Effects[Any] = field(default_factory=interfaces.Effects)
    clock: interfaces.Clock[Any] = field(default_factory=interfaces.Clock)
    campaigns: interfaces.Campaigns = field(default_factory=interfaces.Campaigns)
    orders: interfaces.Orders[Any] = field(default_factory=interfaces.Orders)
    rematches: interfaces.Rematches[Any] = field(default_factory=interfaces.Rematches)
    moderation: interfaces.Moderation[Any] = field(default_factory=interfaces.Moderation)
    jobs: Sequence[Callable[[], None]] = ()  # the scheduler runs each once a second

    health_name: str
    sheet_field: str = ""  # the field of its seats that holds their sheet
    start_label: str = ""
    start_route: str = ""
    avatar: str = "portrait"  # the kind that is drawn for a fighter with no picture
    only_seats_have_choices: bool = False  # nobody narrates its fights, or joins them uninvited
    draw_name: str = "a draw"
    when_called_off: str = "There is no fight"


_games: dict[str, Game] = {}


def register(game: Game) -> None:
    _games[game.slug] = game


def get(slug: str) -> Game:
    return _games[slug]


def of(fight: Fight) -> Game:
    return _games[fight.game]


def every() -> list[Game]:
    return list(_games.values())


def load(fight: Fight) -> Fight:
    """The same fight, as an instance of its game's own model."""
    return cast(Fight, fight_of(fight.thread, of(fight).model))


def fight_of(thread: Thread, model: type[M]) -> M:
    fight: Any = model._default_manager.get(pk=thread.pk)
    fight.thread = thread
    return cast(M, fight)


def wording(slug: str, code: str) -> str:
    """The label of a task code."""
    game = get(slug)
    common = {DRAW: f"Answer the offer of {game.draw_name}", TAKE_BACK: "Answer the take-back"}
    return game.tasks.labels.get(code) or common.get(code, code)
