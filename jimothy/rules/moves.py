"""The moves of a war, with the keys that they have in its record."""

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from board.records import Count, Flag, Name, Whole


def _instant(value: object) -> datetime:
    time = datetime.fromisoformat(str(value))
    if time.tzinfo is None:
        raise ValueError("A time needs an offset, such as Z or +01:00")
    if not 1900 < time.year < 9000:
        raise ValueError(f"The year {time.year} is out of range")
    return time.astimezone(UTC)


Time = Annotated[datetime, BeforeValidator(_instant)]
# Exact arithmetic on 1e999999999 would never end.
DefenseForces = Annotated[Decimal, Field(max_digits=40)]


@dataclass(frozen=True, kw_only=True)
class Attack:
    type: Literal["attack"] = "attack"
    by: Name
    at: Time
    defense_forces: DefenseForces | None = None
    damage: Count | None = None  # as stated in a post on the RMB
    special: Flag = False
    target: Name | None = None

    def __post_init__(self) -> None:
        if (self.defense_forces is None) == (self.damage is None):
            raise ValueError("An attack gives either its defense_forces or its damage")


@dataclass(frozen=True, kw_only=True)
class Surrender:
    type: Literal["surrender"] = "surrender"
    by: Name
    at: Time


@dataclass(frozen=True, kw_only=True)
class Timeout:
    type: Literal["timeout"] = "timeout"
    at: Time


@dataclass(frozen=True, kw_only=True)
class Peace:
    type: Literal["peace"] = "peace"
    at: Time


@dataclass(frozen=True, kw_only=True)
class ImposedPeace:
    type: Literal["imposed_peace"] = "imposed_peace"
    by: Name
    at: Time


@dataclass(frozen=True, kw_only=True)
class Clock:
    type: Literal["clock"] = "clock"
    at: Time
    deadline: Time
    defense_forces: DefenseForces | None = None  # the most that this turn's attack can count
    limit_after: Time | None = None  # if given, an attack up to this time is not limited
    set_back: Flag = False  # the server's clock went back, so `at` may precede the last move


@dataclass(frozen=True, kw_only=True)
class SetHp:
    type: Literal["set_hp"] = "set_hp"
    target: Name
    at: Time
    hp: Whole


@dataclass(frozen=True, kw_only=True)
class Forfeit:
    type: Literal["forfeit"] = "forfeit"
    by: Name
    at: Time


@dataclass(frozen=True, kw_only=True)
class Void:
    """Voids the war. It is the only move allowed after the end."""

    type: Literal["void"] = "void"
    at: Time


@dataclass(frozen=True, kw_only=True)
class Ignored:
    """A member of the Battle Association saw a declaration and let its clock run out."""

    type: Literal["ignored"] = "ignored"
    by: Name
    at: Time
    seen_at: Time


Move = Annotated[
    Attack | Surrender | Timeout | Peace | ImposedPeace | Clock | Ignored | SetHp | Forfeit | Void,
    Field(discriminator="type"),
]
