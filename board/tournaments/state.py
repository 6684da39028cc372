"""A tournament's current state, computed from its fights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import OuterRef, Prefetch
from django.db.models.fields.json import KT

from board.matchmaking import matchmakers
from board.matchmaking.matchmakers import Matchmaker
from board.models import Entrant, Entry, Fight, Leg, Seat, Tie, Tournament
from board.tournaments import pairing, standings
from board.tournaments.standings import Line, Result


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


def result_of(leg: Leg) -> Result | None:
    """Return the leg's result, or None if it is unfinished or counts for nobody."""
    if leg.fight is None:
        counts = leg.award == Leg.Award.ON_TIME or leg.awarded_to
        return Result(leg.pair, leg.awarded_to, True) if counts else None
    if leg.fight.status != Fight.Status.OVER:
        return None
    sides = [seat.side for seat in leg.fight.seats.all() if seat.result == Seat.Result.WON]
    if sides:
        return Result(leg.pair, leg.pair[sides[0] - 1])
    is_nobodys = leg.award == Leg.Award.WALKOVER and not leg.awarded_to
    return None if is_nobodys else Result(leg.pair, leg.awarded_to, True)


def results_of(ties: Iterable[Tie]) -> list[Result]:
    return [result for tie in ties for leg in tie.legs.all() if (result := result_of(leg))]


def is_decided(tie: Tie) -> bool:
    return all(leg.is_closed and not (leg.fight and leg.fight.is_open) for leg in tie.legs.all())


@dataclass(frozen=True)
class Division:
    number: int
    table: Sequence[tuple[Entrant, Line]]
    ties: Sequence[Tie]
    rounds: int
    reached: dict[int, int]  # in a knockout, the round that each seed has got to


class State:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.entrants = tournament, entrants_of(tournament)
        self.by_seed = {each.seed: each for each in self.entrants}
        self.is_a_knockout = tournament.kind == Tournament.Kind.KNOCKOUT
        legs = Leg.objects.select_related("fight").defer("fight__opening", "fight__state")
        last = Entry.objects.filter(fight=OuterRef("fight"), number=OuterRef("fight__last_move"))
        legs = legs.annotate(last_move=last.values(kind=KT("move__type")))
        seats = Seat.objects.only("fight", "side", "result")
        self.ties = list(
            tournament.ties.prefetch_related(
                Prefetch("legs", legs), Prefetch("legs__fight__seats", seats)
            )
        )

    def winner_of(self, tie: Tie) -> int | None:
        """Return the seed that wins a knockout tie on its current results, or None if undecided."""
        if tie.second is None or not is_decided(tie):
            return None if tie.second else tie.first
        walkovers = [leg.awarded_to for leg in tie.legs.all() if leg.award == Leg.Award.WALKOVER]
        return standings.goes_through((tie.first, tie.second), results_of([tie]), walkovers)

    def is_still_in(self, entrant: Entrant) -> bool:
        """Return whether the entrant has neither withdrawn nor lost a knockout tie."""
        own = (tie for tie in self.ties if entrant.seed in (tie.first, tie.second))
        through = {tie.went_through or self.winner_of(tie) for tie in own if self.is_a_knockout}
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
                if winner := tie.went_through or self.winner_of(tie):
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
        return top if is_over and is_earned and all(map(is_decided, deciding)) else None
