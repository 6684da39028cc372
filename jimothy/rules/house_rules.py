from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from board.records import Count, Positive

LONGEST_TURN_HOURS = 24 * 365


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    """The figures that a governor may change. A war keeps those it started with."""

    damage_divisor: Positive = 1000
    damage_cap: Positive = 40
    cap_applies_to: Literal["attack", "base", "total"] = "attack"
    minimum_damage: Count = 0
    special_wait: Count = 2
    special_multiplier: Positive = 3
    turn_hours: Annotated[int, Field(strict=True, ge=1, le=LONGEST_TURN_HOURS)] = 72

    @property
    def turn_limit(self) -> timedelta:
        return timedelta(hours=self.turn_hours)
