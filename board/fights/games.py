"""All that the board knows of a game. Each registers a Game from its app's `game.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

from django.db.models import QuerySet
from django.http import QueryDict

from accounts.models import User
from board.fights.choice import Choice, Submission
from board.models import Entry, Match, Order, Post, Seat, Thread
from board.models.log import PROPOSAL_LIFE
from board.prepared import Blank, Prepared
from board.records import Json
from board.referee import Refusal, Slip
from board.time import now

M = TypeVar("M", bound=Match)


class Ending(Enum):
    """The ways in which the board ends a fight, or one fighter's part in it."""

    FORFEIT = auto()
    DRAW = auto()
    VOID = auto()
    TIME_OUT = auto()


@dataclass(frozen=True, kw_only=True)
class Step:
    """What a move would do. Nothing has been saved."""

    move: Json
    state: object
    slip: Slip
    is_last: bool
    deadline: datetime | None = None
    affects: Collection[str] = ()  # fighters whose players must be told, by name
    only_time: bool = False  # it moves the deadline, and leaves offers open
    opening: Json | None = None  # the record with no moves, if this move starts the fight


class Unasked(NamedTuple):
    """A move that the referee plays by itself."""

    move: object
    note: str = ""  # for the slip
    by: Submission | None = None  # a practice opponent


class Example(NamedTuple):
    """A turn to show a newcomer."""

    name: str
    prose: str
    slip: Slip


class Progress(NamedTuple):
    summary: str
    prompts: Mapping[int, str]  # the code of the move that each seat owes, by its id


class Ask(NamedTuple):
    """A Prompt before it is stored."""

    player_id: int
    code: str
    seat_id: int | None = None
    timed: bool = True


@dataclass(frozen=True, kw_only=True)
class Task:
    """A line of a player's inbox."""

    game: str
    title: str
    who: str
    prompt: str
    url: str
    deadline: datetime | None = None
    match_id: int | None = None
    code: str = ""


class Game(ABC, Generic[M]):
    """A game must give the abstract methods. A move or a state is a value of its own rules."""

    slug: str
    model: type[M]
    start_label: str
    start_route: str
    health_name: str
    prompts: Mapping[str, str]  # the wording of each code
    sheet_field: str  # of its seats; needed only for rematches
    face = "portrait"  # the kind that is drawn for a fighter with no picture
    draw_name = "a draw"
    one_voice_a_player = False  # if so, a player agrees to a draw for all of their fighters
    when_called_off = "There is no fight"
    clock_moves: Collection[str] = ()  # the types of move that change only the deadline
    forfeit_moves: Collection[str] = ()  # the types by which a fighter loses unfought
    jobs: Sequence[Callable[[], None]] = ()  # the ticker runs each once a second, in its own thread

    @abstractmethod
    def panel(self, match: M, /) -> str:
        """The sheets beside the posts. One rendering goes to every reader."""

    @abstractmethod
    def choices(self, match: M, player: User, data: QueryDict, /) -> Sequence[Choice]:
        """What the composer offers this player, best first."""

    @abstractmethod
    def opening_state(self, match: M, /) -> object:
        """The state before the first move, from `match.opening`."""

    @abstractmethod
    def step(self, match: M, move: Any, /) -> Step:
        """Raises a Refusal for a move that is not legal."""

    @abstractmethod
    def ending(self, ending: Ending, name: str = "", /) -> object:
        """The game's own move for it. `name` is the fighter who forfeits."""

    @abstractmethod
    def progress(self, match: M, /) -> Progress: ...

    @abstractmethod
    def health(self, state: Any, /) -> dict[str, int]:
        """Each fighter's health, by name."""

    @abstractmethod
    def still_in(self, match: M, /) -> set[str]:
        """The names of those who fight on."""

    @abstractmethod
    def results(self, match: M, /) -> Mapping[str, Seat.Result] | None:
        """By name, or None while the fight goes on."""

    # What a fight offers and asks

    def seats(self, match: M, /) -> Sequence[Seat]:
        return list(match.seats.all())

    def voice_without_a_seat(self, match: M, player: User, /) -> str:
        """Of a turn that is for no fighter."""
        return ""

    def record(self, match: M, /) -> Json | None:
        return match.record() if match.opening else None

    def example_turn(self) -> Example | None:
        """Played by the rules, for a site that has no turn of its own to show yet."""
        return None

    def shared(self, post: Post, /) -> str:
        """The turn as text for another site, if its outcome has a `share` label."""
        return ""

    def tasks(self, player: User, /) -> Sequence[Task]:
        """What waits on this player outside any fight."""
        return ()

    def causes_of_tasks(self) -> Sequence[QuerySet[Any]]:
        """With no row in these, `tasks` is not called. They take Blanks "player" and "now"."""
        return (User.objects.filter(pk=Blank("player")),)

    def asks(self, match: M, /) -> Iterable[Ask]:
        """What the fight asks of players who may have no seat."""
        return ()

    def vet(self, prompts: Sequence[tuple[int, str]], /) -> dict[tuple[int, str], str]:
        """For each proposed fight's id and code that is now barred: what to ask instead, or ""."""
        return {}

    def has_to_look_up(self, match: M, name: str, /) -> bool:
        """If so, the composer asks to be refreshed once its page has loaded."""
        return False

    def look_up(self, match: M, name: str, /, *, moving: bool) -> None:
        """A chance to call another site for a fighter, outside any transaction."""

    def describe_order(self, match: M, seat: Seat, /) -> str:
        return seat.order.summary

    def obey(self, order: Order, submission: Submission, /) -> None:
        raise Refusal("This game has no standing orders.")

    # The threads with no fight in a forum that has members

    def table_choices(self, thread: Thread, player: User, data: QueryDict, /) -> Sequence[Choice]:
        return ()

    def table_panel(self, thread: Thread, /) -> str:
        """One rendering goes to every reader, until the thread changes."""
        return ""

    # Steps in a fight's life. `lifecycle` calls each with the fight locked.

    def lock_sheets(self, match: M, /) -> None:
        """Read the fighters' sheets afresh and lock them, before a start, an end or a reversal."""

    def on_start(self, match: M, /) -> None:
        """What a start does to the sheets."""

    def on_saved(self, match: M, /) -> None:
        """After any change, for what is kept true outside its thread."""

    def unasked(self, match: M, /) -> Unasked | None:
        return None

    def ended_at(self, match: M) -> datetime:
        return now()

    def needs_confirming(self, match: M, /) -> bool:
        """If so, its end gives no result until the game calls `lifecycle.give_result`."""
        return False

    def needs_this_site(self, match: M, /) -> bool:
        """Whether whoever is on the clock moves here, and so is owed our downtime."""
        return True

    def reward(self, match: M, /) -> None:
        """What an end does to the sheets. The seats already have their results."""

    def take_back_rewards(self, match: M, /) -> None:
        """The seats have already lost their results."""

    def on_rewind(self, match: M, undone: QuerySet[Entry], restored: QuerySet[Entry], /) -> None:
        """Put back whatever those moves changed outside the fight."""

    def on_void(self, match: M, /) -> None:
        """Take back whatever else the fight gave."""

    def why_no_reopening(self, match: M, /) -> str | None:
        """The later play that stands in the way, if any does."""
        return None

    def resume(self, match: M, deadline: datetime | None, /) -> None:
        """The state has been put back. With no deadline, whoever is on turn gets a full clock."""
        match.deadline = deadline

    def set_deadline(self, match: M, deadline: datetime, /) -> None:
        match.deadline = deadline

    def lapse(self, match: M, /) -> str | None:
        """Time ran out before the start. Returns why it is called off, or None if it is not."""
        return f"It did not begin within {PROPOSAL_LIFE.days} days"

    def release(self, match: M, player: User, /) -> bool:
        """Give up a departing player's invitations. Returns whether the fight could still start."""
        return all(seat.player_id != player.pk for seat in self.seats(match))

    def health_correction(self, match: M, name: str, health: int, /) -> object:
        raise Refusal(f"{self.health_name} cannot be corrected in this game.")

    def sheets(self, match: M, /) -> dict[str, object]:
        """Each fighter's lasting numbers in a line, for the preview of a ruling."""
        return {}

    def offers_a_rematch(self, match: M, /) -> bool:
        """Whether the composer lists one at all, be it only to say why not."""
        return True

    def why_no_rematch(self, match: M, /) -> str | None:
        return "This game has no rematches."

    def rematch(self, match: M, own: Any, enemies: Sequence[Any], /, **terms: Any) -> Post:
        """Takes sheets. `terms` has the player, their text, `allies` and `enemy_sides`."""
        raise NotImplementedError


_games: dict[str, Game[Any]] = {}


def register(game: Game[Any]) -> None:
    _games[game.slug] = game


def get(slug: str) -> Game[Any]:
    return _games[slug]


def of(match: Match) -> Game[Any]:
    return _games[match.game]


def every() -> list[Game[Any]]:
    return list(_games.values())


def load(match: Match) -> Match:
    """The same match as its game's own model."""
    return cast(Match, match_of(match.thread, of(match).model))


def match_of(thread: Thread, model: type[M]) -> M:
    for match in _by_thread(model)(thread=thread.pk):
        match.thread = thread
        return cast(M, match)
    raise model.DoesNotExist


@cache
def _by_thread(model: type[Match]) -> Prepared[Match]:
    return Prepared(lambda: model._default_manager.filter(pk=Blank("thread")))


def wording(slug: str, code: str) -> str:
    """What a prompt says to its player."""
    game = get(slug)
    common = {"draw": f"Answer the offer of {game.draw_name}", "take_back": "Answer the take-back"}
    return game.prompts.get(code) or common.get(code, code)
