"""The interface that a game registers to get opponent search, challenges and tournaments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import Model, QuerySet

from accounts.models import User
from board.fights import games
from board.forecasts import Forecast
from board.models import Fight, Post
from board.referee import Slip

S = TypeVar("S", bound=Model)


class Advice(NamedTuple):
    """A problem that keeps a sheet from a good fight, with a link to where it is fixed."""

    words: str
    button: str
    url: str
    is_blocking: bool = False


@dataclass(frozen=True)
class Opponent:
    """A possible opponent, with the forecast of a fight against it."""

    sheet: Any
    forecast: Forecast | None  # None if a figure is missing
    stakes: str

    @property
    def is_close(self) -> bool:
        return bool(self.forecast and self.forecast.is_close)

    @property
    def distance(self) -> tuple[object, ...]:
        return (self.forecast or Forecast(None)).distance


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The terms of a fight that both sides have agreed to in advance."""

    opening: Slip
    counts: bool | None = None  # whether it changes sheets. None for the game's usual way
    turn_hours: int | None = None  # if given, its clock runs from the start


class Matchmaker(ABC, Generic[S]):
    slug: str
    founding_route: str
    founding_label: str
    model: type[S]
    rank_field: str  # what a tournament's entry can be limited by
    rank_label: str

    @abstractmethod
    def sheets(self, forum_id: int | None = None, /) -> QuerySet[S]:
        """The active sheets of the lobby, or of the given campaign, with their owners."""

    @abstractmethod
    def why_cannot_fight(self, sheet: S, /, *, counts: bool = False) -> str | None:
        """Why the sheet cannot start a fight now. With `counts`, a fight that changes it."""

    @abstractmethod
    def ranked_seats(self) -> QuerySet[Any]:
        """The seats that count for a season: those in public fights between players."""

    @abstractmethod
    def seats(self) -> QuerySet[Any]:
        """Every seat of this game that is held by a sheet."""

    @abstractmethod
    def nearest(self, own: S, free: QuerySet[S], /) -> Sequence[S]:
        """A cheap shortlist of `free` sheets that resemble `own`. Forecasts cost more."""

    @abstractmethod
    def forecast_against(self, own: S, others: Sequence[S], /) -> list[Opponent]:
        """Forecasts a fight against each of `others`. `own` moves first if the game allows."""

    @abstractmethod
    def strength(self, sheet: S, /) -> tuple[float, ...]:
        """The sort key for seeding a tournament. Higher is stronger."""

    @abstractmethod
    def challenge(self, player: User, own: S, other: S, /) -> Post:
        """Propose a fight, which the other may decline."""

    @abstractmethod
    def pair(self, host: User, first: S, second: S, terms: Terms, /) -> Fight:
        """Open a fight that needs no accepting."""

    def able_to_fight(self, sheets: Sequence[S], /) -> Sequence[S]:
        return [each for each in sheets if not self.why_cannot_fight(each)]

    @property
    def sheet_field(self) -> str:
        return games.get(self.slug).sheet_field

    def seats_in_its_fights(self, own: S, /) -> QuerySet[Any]:
        """All the seats, including its own, in the open fights of this sheet."""
        its = self.seats().filter(fight__status__in=Fight.OPEN, **{self.sheet_field: own})
        return self.seats().filter(fight__in=its.values("fight"))

    def enemies(self, own: S, /) -> dict[int, int]:
        """Maps the ID of each sheet that opposes `own` in an open fight to that fight's ID."""
        seats = list(self.seats_in_its_fights(own).values_list(self.sheet_field, "fight", "side"))
        ours = {fight: side for sheet, fight, side in seats if sheet == own.pk}
        return {sheet: fight for sheet, fight, side in seats if side != ours[fight]}

    def advice(self, own: S, /) -> Advice | None:
        why = self.why_cannot_fight(own)
        url = own.get_absolute_url()  # type: ignore[attr-defined]
        return Advice(why, f"Go to {own}", url, is_blocking=True) if why else None


_matchmakers: dict[str, Matchmaker[Any]] = {}


def register(matchmaker: Matchmaker[Any]) -> None:
    _matchmakers[matchmaker.slug] = matchmaker


def every() -> dict[str, Matchmaker[Any]]:
    return _matchmakers


def one_for_each_player(rows: QuerySet[Any, Any], count: int) -> list[Any]:
    """Each owner's first row, for the first `count` owners. It usually takes one query."""
    found: dict[int, Any] = {}
    while len(found) < count:
        batch = list(rows.exclude(owner__in=list(found))[: 2 * count])
        for row in batch:
            found.setdefault(row.owner, row)
        if len(batch) < 2 * count:
            break
    return list(found.values())[:count]
