"""What a post on the regional message board is taken to say."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from jimothy.rules.state import Nation

LineUp = Mapping[str, Nation]  # the nations at war, by ID


class Kind(StrEnum):
    ATTACK = "attack"
    TALK = "talk"
    UNCLEAR = "unclear"
    SURRENDER = "surrender"  # only ever a person's reading


@dataclass(frozen=True)
class Reading:
    kind: Kind
    damage: int | None = None
    hp: int | None = None  # the poster's own
    special: bool = False
    target: str | None = None  # an ID, where a person has said
    doubt: str = ""  # why it is unclear


@dataclass(frozen=True)
class Said:
    """A post by a nation at war, and what it was read as."""

    number: int
    nation: str  # an ID
    at: datetime
    text: str
    reading: Reading
