"""The nations that a trial is played over, and who meets whom."""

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
    """Which of so many nations in a row stand for them all, counted from 0."""
    taken = min(count, MOST_NATIONS)
    return [(2 * step + 1) * count // (2 * taken) for step in range(taken)]


def the_world() -> tuple[Entrant, ...]:
    """Weakest first, and all at the first level that allows advanced combat."""
    max_hp = with_level(ADVANCED_COMBAT_LEVEL, None, 0).max_hp
    return tuple(Entrant(forces_at((n + 0.5) / MOST_NATIONS), max_hp) for n in range(MOST_NATIONS))


def foes_for_each(count: int) -> int:
    return min(count - 1, MOST_MEETINGS // count)


def meetings(count: int) -> Iterator[tuple[int, int]]:
    """Each nation meets all the others, or a few from all along the row. No dice are thrown."""
    foes = foes_for_each(count)
    for own in range(count):
        shift = own * GOLDEN_RATIO % 1
        for step in range(foes):
            yield own, (own + 1 + int((step + shift) * (count - 1) / foes)) % count
