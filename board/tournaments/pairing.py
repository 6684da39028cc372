"""Pairings for leagues and knockouts. Entrants are seeds, counted from 1. Loads no Django."""

import math
from collections.abc import Sequence
from itertools import pairwise

Pair = tuple[int, int | None]  # the first seed moves first, or has a bye if there is no second


def divisions(entrants: int, most: int | None) -> list[range]:
    """Split the seeds by strength into divisions of nearly equal size, each of at least two."""
    count = max(min(math.ceil(entrants / (most or entrants)), entrants // 2), 1)
    ends = [math.ceil(entrants * place / count) for place in range(count + 1)]
    return [range(low + 1, high + 1) for low, high in pairwise(ends)]


def league(seeds: Sequence[int]) -> list[list[Pair]]:
    """Return a round robin's rounds. Each seed goes first in half of its ties, to within one."""
    circle = len(seeds) - 1 + len(seeds) % 2  # the circle method; an even last seed stays fixed
    rounds = []
    for middle in range(circle):
        pairs: list[Pair] = []
        for step in range(1, circle // 2 + 1):
            left, right = seeds[(middle + step) % circle], seeds[(middle - step) % circle]
            pairs.append((left, right) if step % 2 else (right, left))
        if circle == len(seeds):
            pairs.append((seeds[middle], None))
        else:
            pairs.append((seeds[middle], seeds[-1]) if middle % 2 else (seeds[-1], seeds[middle]))
        rounds.append(pairs)
    return rounds


def rounds_of_a_knockout(entrants: int) -> int:
    return (entrants - 1).bit_length()


def bracket(seeds: Sequence[int]) -> list[Pair]:
    """Return a knockout's first round. Top seeds get the byes, and meet as late as possible."""
    places = [0]
    for _ in range(rounds_of_a_knockout(len(seeds))):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    pairs = zip(places[::2], places[1::2], strict=True)
    return [(seeds[high], seeds[low] if low < len(seeds) else None) for high, low in pairs]


def next_round(winners: Sequence[int]) -> list[Pair]:
    """Neighbours in the bracket meet, and the higher seed goes first."""
    if len(winners) < 2:
        return []
    return [(min(pair), max(pair)) for pair in zip(winners[::2], winners[1::2], strict=True)]
