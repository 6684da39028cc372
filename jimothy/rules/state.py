"""A war as it stands between two moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest

from board.records import Count, Flag, Name, Positive, Whole
from board.referee import Refusal
from jimothy.rules.house_rules import HouseRules

ADVANCED_COMBAT_LEVEL = 3


@dataclass(frozen=True, kw_only=True)
class Nation:
    """A nation's stat block, frozen for one war."""

    name: Name
    side: Whole
    level: Count
    max_hp: Positive
    modifier: Count
    advanced: Flag
    # For a war that was begun elsewhere.
    hp: Positive | None = None
    charge: Count | None = None

    def __post_init__(self) -> None:
        if (self.hp or 0) > self.max_hp:
            raise ValueError(f"{self.name} has more than its maximum HP")
        if self.advanced and self.level < ADVANCED_COMBAT_LEVEL:
            raise ValueError(
                f"{self.name} is level {self.level}, "
                f"and advanced combat needs level {ADVANCED_COMBAT_LEVEL}"
            )


@dataclass(frozen=True, kw_only=True)
class Army:
    """A nation's state in one war. A nation may be fighting several."""

    nation: Nation
    hp: int
    out: bool = False
    charge: int = 0  # ordinary attacks since the start or its last special attack
    harmless_attacks: int = 0  # since anybody last dealt damage
    defense_forces: Decimal | None = None  # at its last attack

    @property
    def name(self) -> str:
        return self.nation.name

    @property
    def side(self) -> int:
        return self.nation.side


@dataclass(frozen=True, kw_only=True)
class WarState:
    house_rules: HouseRules
    armies: tuple[Army, ...]  # in turn order
    turn: str | None = None  # None once the war is over
    deadline: datetime | None = None
    moved_at: datetime | None = None  # None until the war starts
    forces_limit: Decimal | None = None  # for this turn, since its clock was extended
    limit_after: datetime | None = None  # when that limit begins, if not at once
    practice: bool = False
    winning_side: int | None = None

    @property
    def started(self) -> bool:
        return self.moved_at is not None

    @property
    def over(self) -> bool:
        return self.turn is None

    @property
    def still_in(self) -> list[Army]:
        return [army for army in self.armies if not army.out]

    @property
    def winners(self) -> list[str]:
        """Every nation of the winning side wins, fallen or not."""
        return [army.name for army in self.armies if army.side == self.winning_side]

    def army(self, name: str) -> Army:
        for army in self.armies:
            if army.name == name:
                return army
        raise Refusal(f"No nation called {name} is in this war.")

    def enemies(self, army: Army) -> list[Army]:
        return [other for other in self.still_in if other.side != army.side]

    def opposition(self, army: Army) -> Fraction:
        """The mean level of all nations on other sides, not rounded."""
        levels = [other.nation.level for other in self.armies if other.side != army.side]
        return Fraction(sum(levels), len(levels))

    def limit_on_forces(self, at: datetime) -> Decimal | None:
        """The most that an attack made at this time can count."""
        return None if self.limit_after and at <= self.limit_after else self.forces_limit

    def with_army(self, changed: Army) -> "WarState":
        armies = tuple(changed if army.name == changed.name else army for army in self.armies)
        return replace(self, armies=armies)


def opening(
    nations: tuple[Nation, ...], house_rules: HouseRules, started_at: datetime | None = None
) -> WarState:
    """The first turn has a clock only if the war starts before its first attack."""
    return WarState(
        house_rules=house_rules,
        armies=tuple(Army(nation=n, hp=n.hp or n.max_hp, charge=n.charge or 0) for n in nations),
        turn=nations[0].name,
        deadline=started_at + house_rules.turn_limit if started_at else None,
        moved_at=started_at,
    )


def by_side(nations: Iterable[Nation]) -> list[list[Nation]]:
    """Sides come in the order of their first nations."""
    sides: dict[int, list[Nation]] = {}
    for nation in nations:
        sides.setdefault(nation.side, []).append(nation)
    return list(sides.values())


def turn_order(nations: Sequence[Nation], first: str) -> tuple[Nation, ...]:
    """One nation leads, and sides then alternate as far as their sizes allow."""
    sides = by_side(sorted(nations, key=lambda nation: nation.name != first))
    return tuple(nation for rank in zip_longest(*sides) for nation in rank if nation)
