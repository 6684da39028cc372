"""How a post on an RMB is interpreted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, StrEnum

from jimothy.rules.state import Nation

LineUp = Mapping[str, Nation]  # the nations at war, by ID


class Kind(StrEnum):
    ATTACK = "attack"
    TALK = "talk"
    UNCLEAR = "unclear"
    SURRENDER = "surrender"
    PEACE = "peace"  # an offer of it, or an acceptance
    NO_PEACE = "no_peace"  # refuses or withdraws an offer. Only a person chooses this reading


class Certainty(IntEnum):
    """How certain it is, from its text alone, that a post is an attack."""

    POSSIBLE = 1  # if it is its turn, and its HP is right
    LIKELY = 2  # unless it only repeats the damage that it has just taken
    CERTAIN = 3


@dataclass(frozen=True)
class Reading:
    kind: Kind
    damage: int | None = None
    hp: int | None = None  # the poster's own
    special: bool = False
    target: str | None = None  # a nation's ID
    doubt: str = ""  # why it is unclear
    target_hp: int | None = field(default=None, compare=False)  # as the poster gave it
    certainty: int = field(default=Certainty.CERTAIN, compare=False)


@dataclass(frozen=True)
class Said:
    """A post by a nation at war, and what it was read as."""

    number: int
    nation: str  # an ID
    at: datetime
    text: str
    reading: Reading
    is_settled: bool = False  # a person has said what it is
    is_pasted: bool = False

    @property
    def is_seen(self) -> bool:
        """Whether a person has reviewed the post. A pasted attack is reviewed by its paster."""
        return self.is_settled or (self.is_pasted and self.reading.kind == Kind.ATTACK)
