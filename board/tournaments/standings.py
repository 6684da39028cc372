"""Computes standings from results. Entrants are seeds, and 1 is strongest. Loads no Django."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

FOR_A_WIN, FOR_A_DRAW = 3, 1


class Result(NamedTuple):
    """The result of one leg."""

    pair: tuple[int, int]
    winner: int | None  # None for a draw
    is_awarded: bool = False  # by walkover or on time, which seasons do not count


@dataclass(frozen=True)
class Line:
    seed: int
    won: int
    drawn: int
    lost: int
    awarded: int = 0  # how many of its wins were awarded

    @property
    def points(self) -> int:
        return FOR_A_WIN * self.won + FOR_A_DRAW * self.drawn


def tally(seeds: Iterable[int], results: Sequence[Result]) -> list[Line]:
    played = Counter(seed for result in results for seed in result.pair)
    drawn = Counter(seed for result in results if result.winner is None for seed in result.pair)
    won = Counter(result.winner for result in results)
    awarded = Counter(result.winner for result in results if result.is_awarded)
    return [
        Line(it, won[it], drawn[it], played[it] - won[it] - drawn[it], awarded[it]) for it in seeds
    ]


def of_a_league(
    seeds: Sequence[int], results: Sequence[Result], out: Collection[int]
) -> list[Line]:
    """Rank by points, head-to-head points, wins, then seed. Seeds in `out` come last."""
    lines = tally(seeds, results)
    points = {line.seed: line.points for line in lines}
    level = [each for each in results if points[each.pair[0]] == points[each.pair[1]]]
    between = {line.seed: line.points for line in tally(seeds, level)}
    return sorted(
        lines, key=lambda it: (it.seed in out, -it.points, -between[it.seed], -it.won, it.seed)
    )


def of_a_knockout(
    reached: Mapping[int, int], results: Sequence[Result], out: Collection[int]
) -> list[Line]:
    """Rank by the round reached, then seed. Seeds in `out` come last."""
    lines = tally(reached, results)
    return sorted(lines, key=lambda it: (it.seed in out, -reached[it.seed], it.seed))


def goes_through(
    pair: tuple[int, int], results: Sequence[Result], walked_over: Collection[int | None]
) -> int:
    """Return the seed with more wins in the tie, or else with a walkover, or else the higher."""
    lines = tally(pair, results)
    return min(lines, key=lambda it: (-it.won, it.seed not in walked_over, it.seed)).seed
