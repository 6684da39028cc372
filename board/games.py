"""All that the board knows of a game. Each registers itself in its AppConfig.ready()."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from django.http import QueryDict

from accounts.models import User
from board.models import Match, Order, Post, Punishment, Seat, Thread
from board.prepared import Blank, Prepared
from board.records import Json

if TYPE_CHECKING:
    from board.composer import Choice
    from board.inbox import Task
    from board.services.log import Submission
    from board.services.prompts import Ask

M = TypeVar("M", bound=Match)
M_contra = TypeVar("M_contra", bound=Match, contravariant=True)


class Overrule(Protocol[M_contra]):
    """What rulings can do to a locked fight. Each may raise a Refusal."""

    def reverse_result(self, match: M_contra, *, reopening: bool) -> None:
        """Take back the levels or points that the fight's end gave."""

    def resume(self, match: M_contra) -> None:
        """The state has been put back to an earlier one. Carry on from it, with a full clock."""

    def set_deadline(self, match: M_contra, deadline: datetime, *, freeze: bool) -> None:
        """`freeze` asks that time past the old deadline not be usable for growing stronger."""

    def correct_health(self, match: M_contra, name: str, health: int) -> None: ...

    def forfeit(self, match: M_contra, name: str) -> None: ...

    def draw(self, match: M_contra) -> None: ...

    def void(self, match: M_contra) -> None: ...

    def pardon(self, punishment: Punishment) -> None:
        """Give back what a punishment in this game took."""

    def sheets(self, match: M_contra) -> dict[str, object]:
        """Each fighter's lasting numbers in a line, for the preview of a ruling."""


class Game(Protocol[M]):
    slug: str
    model: type[M]
    start_label: str
    start_route: str
    health_name: str
    prompts: Mapping[str, str]  # the wording of each code, "draw" among them
    overrule: Overrule[M]

    def panel(self, match: M) -> str:
        """The sheets beside the posts. One rendering goes to every reader."""

    def seats(self, match: M) -> Sequence[Seat]:
        """As the match has already loaded them."""

    def choices(self, match: M, player: User, data: QueryDict) -> Sequence["Choice"]:
        """What the composer offers this player, best first."""

    def record(self, match: M) -> Json | None:
        """None while there is not yet an opening position."""

    def opening_state(self, match: M) -> Json:
        """The state before the first move of a fight that has started."""

    def health(self, state: Json) -> dict[str, int]:
        """Each fighter's health, by name."""

    def still_in(self, match: M) -> set[str]:
        """The names of those who fight on, in a fight that has started."""

    def shared(self, post: Post) -> str:
        """The turn as text for another site, if its outcome has a `share` label."""

    def tasks(self, player: User) -> Sequence["Task"]:
        """What waits on this player outside any fight."""

    def asks(self, match: M) -> Iterable["Ask"]:
        """What the fight asks of players besides their seats' moves, offers and take-backs."""

    def yet_to_agree(self, seats: Sequence[Seat]) -> Sequence[Seat]:
        """Those of these seats, which are all still in, that stand in the way of a draw."""

    def vet(self, tasks: Sequence["Task"]) -> Iterable["Task"]:
        """These are in proposed fights. Mend any that something outside the fight now bars."""

    def describe_order(self, match: M, seat: Seat) -> str:
        """What the seat's standing order will do."""

    def before_order(self, order: Order) -> None:
        """A chance to call another site, before the transaction that plays the order."""

    def obey(self, order: Order, submission: "Submission") -> None: ...

    def why_no_rematch(self, match: M) -> str | None: ...

    def rematch(self, match: M, submission: "Submission") -> Post: ...

    def leave(self, match: M, player: User) -> None:
        """The player's account is deleted, and the locked fight must not wait for them."""

    def settle(self, match: M) -> None:
        """The deadline has passed, and the match is locked."""


_games: dict[str, Game[Any]] = {}


def register(game: Game[Any]) -> None:
    _games[game.slug] = game


def get(slug: str) -> Game[Any]:
    return _games[slug]


def every() -> list[Game[Any]]:
    return list(_games.values())


def load(match: Match) -> Match:
    """The same match as its game's own model."""
    return load_in(match.thread, match.game)


def load_in(thread: Thread, slug: str) -> Match:
    match: Match = match_of(thread, get(slug).model)
    return match


def match_of(thread: Thread, model: type[M]) -> M:
    for match in _by_thread(model)(thread=thread.pk):
        match.thread = thread
        return cast(M, match)
    raise model.DoesNotExist


@cache
def _by_thread(model: type[Match]) -> Prepared[Match]:
    return Prepared(lambda: model._default_manager.filter(pk=Blank("thread")))


def model_of(match_id: int) -> type[Match]:
    model: type[Match] = get(Match.objects.get(pk=match_id).game).model
    return model


def wording(slug: str, code: str) -> str:
    """What a prompt says to its player."""
    return {"take_back": "Answer the take-back", **get(slug).prompts}.get(code, code)
