"""Who meets whom. Entrants are seeds, counted from 1. Loads no Django."""

import math
from collections.abc import Sequence
from itertools import pairwise

Pair = tuple[int, int | None]  # the first takes the first turn. With no second, it has a bye


def divisions(entrants: int, most: int | None) -> list[range]:
    """The strongest together, in divisions as equal in size as can be, and never of one."""
    count = max(min(math.ceil(entrants / (most or entrants)), entrants // 2), 1)
    ends = [math.ceil(entrants * place / count) for place in range(count + 1)]
    return [range(low + 1, high + 1) for low, high in pairwise(ends)]


def league(seeds: Sequence[int]) -> list[list[Pair]]:
    """Every round. Each meets each once, and goes first in half of its ties, to within one."""
    circle = len(seeds) - 1 + len(seeds) % 2  # with an even number, the last stands outside it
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
    """A knockout's first round. The top seeds get all the byes, and meet as late as can be."""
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
