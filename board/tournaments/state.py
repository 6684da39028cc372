"""A tournament's current state, computed from its fights."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db.models import OuterRef, Subquery
from django.db.models.fields.json import KT

from board import site_cache
from board.matchmaking import matchmakers
from board.matchmaking.matchmakers import Matchmaker
from board.models import Entrant, Entry, Fight, Leg, Seat, Tournament
from board.tournaments import pairing, standings
from board.tournaments.standings import Line, Result

WITH_VERSIONS = Tournament.objects.select_related("forum").annotate(site_version=site_cache.VERSION)

T = TypeVar("T")


def matchmaker_of(tournament: Tournament) -> Matchmaker[Any]:
    return matchmakers.every()[tournament.forum.game]


def entrants_of(tournament: Tournament) -> list[Entrant]:
    """Return the entrants with `sheet` set, to None if the sheet has been deleted."""
    entrants = list(tournament.entrants.select_related("player"))
    sheets = matchmaker_of(tournament).model._default_manager.select_related("owner")
    found = sheets.in_bulk([each.sheet_id for each in entrants])
    for each in entrants:
        each.sheet = found.get(each.sheet_id)
    return entrants


class LegState(NamedTuple):
    """A leg with its fight. A league has up to 4,000, which would be slow to load as models."""

    pair: tuple[int, int]
    ends_at: datetime | None
    is_closed: bool
    award: str
    awarded_to: int | None
    fight_id: int | None
    status: str | None  # this and the rest are its fight's
    summary: str | None
    winning_side: int | None
    last_move: str | None  # its type

    @property
    def is_being_fought(self) -> bool:
        return self.status in Fight.OPEN

    @property
    def result(self) -> Result | None:
        """None if the leg is unfinished or counts for nobody."""
        if self.fight_id is None:
            counts = self.award == Leg.Award.ON_TIME or self.awarded_to
            return Result(self.pair, self.awarded_to, True) if counts else None
        if self.status != Fight.Status.OVER:
            return None
        if self.winning_side:
            return Result(self.pair, self.pair[self.winning_side - 1])
        is_nobodys = self.award == Leg.Award.WALKOVER and not self.awarded_to
        return None if is_nobodys else Result(self.pair, self.awarded_to, True)


@dataclass
class TieState:
    pk: int
    round: int
    division: int
    first: int
    second: int | None
    went_through: int | None
    is_upset: bool
    legs: list[LegState] = field(default_factory=list)

    @property
    def is_decided(self) -> bool:
        return all(leg.is_closed and not leg.is_being_fought for leg in self.legs)


def _ties_of(tournament: Tournament) -> list[TieState]:
    columns = [each.name for each in fields(TieState)][:-1]
    ties = {row[0]: TieState(*row) for row in tournament.ties.values_list(*columns)}
    winners = Seat.objects.filter(fight=OuterRef("fight"), result=Seat.Result.WON)
    last = Entry.objects.filter(fight=OuterRef("fight"), number=OuterRef("fight__last_move"))
    legs = Leg.objects.filter(tie__tournament=tournament).values_list(
        *("tie", "number", "ends_at", "is_closed", "award", "awarded_to"),
        *("fight", "fight__status", "fight__summary"),
        Subquery(winners.values("side")[:1]),
        Subquery(last.values(kind=KT("move__type"))),
    )
    for tie_id, number, *rest in legs:
        if tie := ties.get(tie_id):  # or it was drawn between the two queries
            tie.legs.append(LegState(Leg.pair_of(tie.first, tie.second, number), *rest))
    return list(ties.values())


def results_of(ties: Iterable[TieState]) -> list[Result]:
    return [result for tie in ties for leg in tie.legs if (result := leg.result)]


@dataclass(frozen=True)
class Division:
    number: int
    table: Sequence[tuple[Entrant, Line]]
    ties: Sequence[TieState]
    rounds: int
    reached: dict[int, int]  # in a knockout, the round that each seed has got to


class State:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.entrants = tournament, entrants_of(tournament)
        self.by_seed = {each.seed: each for each in self.entrants}
        self.is_a_knockout = tournament.kind == Tournament.Kind.KNOCKOUT
        self.ties = _ties_of(tournament)

    def winner_of(self, tie: TieState) -> int | None:
        """Return the seed that wins a knockout tie on its current results, or None if undecided."""
        if tie.second is None or not tie.is_decided:
            return None if tie.second else tie.first
        walkovers = [leg.awarded_to for leg in tie.legs if leg.award == Leg.Award.WALKOVER]
        return standings.goes_through((tie.first, tie.second), results_of([tie]), walkovers)

    def who_goes_through(self, tie: TieState) -> int | None:
        """A draw that has been made stands, even if a ruling has since changed the result."""
        return (tie.went_through or self.winner_of(tie)) if self.is_a_knockout else None

    def is_still_in(self, entrant: Entrant) -> bool:
        """Return whether the entrant has neither withdrawn nor lost a knockout tie."""
        own = (tie for tie in self.ties if entrant.seed in (tie.first, tie.second))
        through = set(map(self.who_goes_through, own))
        return not entrant.is_out and through <= {None, entrant.seed}

    @cached_property
    def divisions(self) -> list[Division]:
        numbers = sorted({each.division for each in self.entrants if each.seed})
        return [self._division(number) for number in numbers]

    def _division(self, number: int) -> Division:
        seeds = [each.seed for each in self.entrants if each.division == number]
        ties = [tie for tie in self.ties if tie.division == number]
        results, reached = results_of(ties), dict.fromkeys(seeds, 1)
        out = {seed for seed in seeds if self.by_seed[seed].is_out}
        if self.is_a_knockout:
            for tie in ties:
                if winner := self.who_goes_through(tie):
                    reached[winner] = tie.round + 1
            lines = standings.of_a_knockout(reached, results, out)
            rounds = pairing.rounds_of_a_knockout(len(seeds))
        else:
            lines = standings.of_a_league(seeds, results, out)
            rounds = len(seeds) - 1 + len(seeds) % 2
        return Division(
            number, [(self.by_seed[it.seed], it) for it in lines], ties, rounds, reached
        )

    def champion_of(self, division: Division) -> Entrant | None:
        """Return the winner, or None before the end or while a deciding fight is reopened."""
        (top, line), is_over = division.table[0], self.tournament.status == Tournament.Status.OVER
        deciding = division.ties[-1:] if self.is_a_knockout else division.ties
        is_earned = not top.is_out and (self.is_a_knockout or line.points > 0)
        return top if is_over and is_earned and all(it.is_decided for it in deciding) else None


def for_showing(tournament: Tournament) -> State:
    return cached_for(tournament, "state", lambda: State(tournament))


def cached_for(tournament: Tournament, part: Hashable, work_out: Callable[[], T]) -> T:
    """The tournament comes from `WITH_VERSIONS`."""
    return site_cache.cached((tournament.pk, part), work_out, vars(tournament)["site_version"])
