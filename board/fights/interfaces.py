"""What the board asks of a game, in a few small interfaces. `games.Game` holds one of each.

A move or a state is a value of the game's own rules.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.http import QueryDict

from accounts.models import User
from board.access import Reader
from board.fights.choice import Choice, Submission
from board.models import Entry, Fight, Order, Post, Punishment, Seat, Thread
from board.models.fights import PROPOSAL_LIFE
from board.records import Json
from board.referee import Refusal, Slip
from board.time import now

DRAW, TAKE_BACK, DISPUTE = "draw", "take_back", "dispute"  # the task codes that every game has

M = TypeVar("M", bound=Fight)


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


class RefereeMove(NamedTuple):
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
    task_codes: Mapping[int, str]  # the move that each seat owes, by the seat's id


class Ask(NamedTuple):
    """The fields of a FightTask that has not been saved."""

    player_id: int
    code: str
    seat_id: int | None = None
    timed: bool = True


@dataclass(kw_only=True)
class Task:
    """A line of a player's inbox."""

    game: str
    title: str
    who: str
    label: str
    url: str
    deadline: datetime | None = None
    fight_id: int | None = None
    code: str = ""
    starts_at: datetime | None = None  # it is not listed before then


class Rules(ABC, Generic[M]):
    """How a fight is played. `lifecycle` calls these with the fight locked."""

    clock_moves: Collection[str] = ()  # the types of move that change only the deadline
    forfeit_moves: Collection[str] = ()  # the types by which a fighter loses without fighting
    draws_by_player = False  # if so, a player agrees to a draw for all of their fighters

    @abstractmethod
    def opening_state(self, fight: M, /) -> object:
        """The state before the first move, built from `fight.opening`."""

    @abstractmethod
    def step(self, fight: M, move: Any, /) -> Step:
        """Raises a Refusal for a move that is not legal."""

    @abstractmethod
    def ending(self, ending: Ending, name: str = "", /) -> object:
        """The game's own move for that ending. `name` is the fighter who forfeits."""

    @abstractmethod
    def still_in(self, fight: M, /) -> set[str]:
        """The names of the fighters who are still in the fight."""

    @abstractmethod
    def results(self, fight: M, /) -> Mapping[str, Seat.Result] | None:
        """Each fighter's result by name, or None while the fight goes on."""

    def seats(self, fight: M, /) -> Sequence[Seat]:
        return list(fight.seats.all())

    def referee_move(self, fight: M, /) -> RefereeMove | None:
        return None

    def release(self, fight: M, player: User, /) -> bool:
        """Gives up a departing player's invitations. Returns whether the fight can still start."""
        return all(seat.player_id != player.pk for seat in self.seats(fight))


class Effects(Generic[M]):
    """What a fight changes outside its own log, which is mostly the fighters' sheets."""

    def lock_sheets(self, fight: M, /) -> None:
        """Reads the sheets afresh and locks them, before a start, an end or a reversal."""

    def on_start(self, fight: M, /) -> None: ...

    def on_saved(self, fight: M, /) -> None:
        """Runs after every change to the fight."""

    def needs_confirming(self, fight: M, /) -> bool:
        """If True, the result waits until the game calls `lifecycle.give_result`."""
        return False

    def reward(self, fight: M, /) -> None:
        """Applies the result to the sheets. The seats already have their results."""

    def take_back_rewards(self, fight: M, /) -> None:
        """Reverses `reward`. The seats' results have already been cleared."""

    def on_rewind(self, fight: M, undone: QuerySet[Entry], restored: QuerySet[Entry], /) -> None:
        """Puts back whatever those moves changed outside the fight."""

    def why_no_reopening(self, fight: M, /) -> str | None:
        return None


class Clock(Generic[M]):
    def set_deadline(self, fight: M, deadline: datetime, /) -> None:
        fight.deadline = deadline

    def resume(self, fight: M, deadline: datetime | None, /) -> None:
        """Restarts the clock after an undo. With no deadline, the next turn gets full time."""
        fight.deadline = deadline

    def lapse(self, fight: M, /) -> str | None:
        """Time ran out before the start. Returns why it is called off, or None if it is not."""
        return f"It did not begin within {PROPOSAL_LIFE.days} days"

    def needs_this_site(self, fight: M, /) -> bool:
        """Whether the player on turn moves on this site, and so is owed its downtime."""
        return True

    def ended_at(self, fight: M, /) -> datetime:
        return now()


class Tasks(ABC, Generic[M]):
    """What the game waits for its players to do."""

    labels: Mapping[str, str]  # the wording of each code

    @abstractmethod
    def progress(self, fight: M, /) -> Progress: ...

    def asks(self, fight: M, /) -> Iterable[Ask]:
        """What the fight asks of players who may have no seat."""
        return ()

    def barred_tasks(self, fight_tasks: Sequence[tuple[int, str]], /) -> dict[tuple[int, str], str]:
        """Maps each (fight id, code) that is now barred to a replacement label, or to ""."""
        return {}

    def outside_fights(self, player: User, /) -> Iterable[Task]:
        """The result is cached, so whatever changes it must call `stored_tasks.expire`."""
        return ()


class Pages(ABC, Generic[M]):
    """What the game adds to the board's pages."""

    @abstractmethod
    def panel(self, fight: M, /) -> str:
        """The sheets beside the posts. One rendering goes to every reader."""

    @abstractmethod
    def choices(self, fight: M, player: User, data: QueryDict, /) -> Sequence[Choice]:
        """What the composer offers this player, best first."""

    @abstractmethod
    def health(self, state: Any, /) -> dict[str, int]:
        """Each fighter's health, by name, for the chart."""

    def preload(self, fight: M, /) -> None:
        """Loads rows to be cached with the fight. Changing one must raise the thread's version."""
        return

    def hidden_from(self, fight: M, reader: Reader, /) -> Collection[str]:
        """The fighters whose numbers this reader may not see, in the chart or the record."""
        return ()

    def private_notes(self, fight: M, player: User, /) -> Sequence[str]:
        """Lines about the fight that only this player sees, in the composer."""
        return ()

    def record(self, fight: M, /) -> Json | None:
        return fight.record() if fight.opening else None

    def persona_without_a_seat(self, fight: M, player: User, /) -> str:
        return ""

    def example_turn(self) -> Example | None:
        """For the home page of a site that has no turn of its own yet."""
        return None

    def shared(self, post: Post, /) -> str:
        """The turn as text for another site, if its outcome has a `share` label."""
        return ""


class Campaigns:
    """What the game adds to a campaign's threads that are not fights."""

    def choices(self, thread: Thread, player: User, data: QueryDict, /) -> Sequence[Choice]:
        return ()

    def panel(self, thread: Thread, /) -> str:
        """One rendering goes to every reader, until the thread changes."""
        return ""


class Orders(Generic[M]):
    """Standing orders, and figures that a move needs from another site."""

    def describe(self, fight: M, seat: Seat, /) -> str:
        return seat.order.summary

    def obey(self, order: Order, submission: Submission, /) -> None:
        raise Refusal("This game has no standing orders.")

    def has_to_look_up(self, fight: M, name: str, /) -> bool:
        """If True, the composer refreshes itself after its page has loaded."""
        return False

    def look_up(self, fight: M, name: str, /, *, moving: bool) -> None:
        """May call another site for a fighter. It runs outside any transaction."""


class Rematches(Generic[M]):
    def is_offered(self, fight: M, /) -> bool:
        """Whether the composer lists one at all, even if only to say why not."""
        return True

    def why_not(self, fight: M, /) -> str | None:
        return "This game has no rematches."

    def start(self, fight: M, own: Any, enemies: Sequence[Any], /, **terms: Any) -> Post:
        """`own` and `enemies` are sheets. `terms` has `player`, `text`, `allies`, `enemy_sides`."""
        raise NotImplementedError


class Moderation(Generic[M]):
    def health_correction(self, fight: M, name: str, health: int, /) -> object:
        raise Refusal("Health cannot be corrected in this game.")

    def describe_sheets(self, fight: M, /) -> dict[str, object]:
        """Each fighter's lasting numbers in a line, for the preview of a ruling."""
        return {}

    def on_void(self, fight: M, /) -> None:
        """Takes back whatever the fight gave besides its result."""

    def describe_published(self, player: User, /) -> dict[str, object]:
        """Counts what `take_down` would take, for its preview."""
        return {}

    def take_down(self, player: User, /) -> Json:
        """Hides a spam account's sheets, and all else of it. Returns what `put_back` needs."""
        return {}

    def put_back(self, player: User, taken_down: Json, /) -> None: ...

    def punishment_ended(self, punishment: Punishment, /) -> None: ...

    def punishment_resumed(self, punishment: Punishment, /) -> None: ...
