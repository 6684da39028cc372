"""The nations that a trial uses, and how they are paired."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from jimothy.rules.stat_block import with_level
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL
from jimothy.rules.world import forces_at

FEWEST_NATIONS, MOST_NATIONS = 8, 150
MOST_MEETINGS = 600
GOLDEN_RATIO = 0.6180339887  # its multiples spread evenly, and never fall into a pattern


@dataclass(frozen=True)
class Entrant:
    forces: Decimal
    max_hp: int
    modifier: int = 0
    advanced: bool = False


def places_among(count: int) -> list[int]:
    """The indexes of an evenly spaced sample of `count` sorted nations."""
    taken = min(count, MOST_NATIONS)
    return [(2 * step + 1) * count // (2 * taken) for step in range(taken)]


def the_world() -> tuple[Entrant, ...]:
    """A sample of all NationStates, weakest first, at the lowest level for advanced combat."""
    max_hp = with_level(ADVANCED_COMBAT_LEVEL, None, 0).max_hp
    return tuple(Entrant(forces_at((n + 0.5) / MOST_NATIONS), max_hp) for n in range(MOST_NATIONS))


def foes_for_each(count: int) -> int:
    return min(count - 1, MOST_MEETINGS // count)


def meetings(count: int) -> Iterator[tuple[int, int]]:
    """Pairs each nation with all the others, or with an even, deterministic sample of them."""
    foes = foes_for_each(count)
    for own in range(count):
        shift = own * GOLDEN_RATIO % 1
        for step in range(foes):
            yield own, (own + 1 + int((step + shift) * (count - 1) / foes)) % count
