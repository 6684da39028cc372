"""What levels do to a nation between wars. Always: HP + 2.5 × modifier = 15 + 5 × level."""

from dataclasses import dataclass

from board.referee import Refusal
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL

HP_STEP = 5
MODIFIER_STEP = 2
MODIFIER_LEVEL = 5
LOWEST_MAX_HP = 5
HIGHEST_LEVEL = 1000  # that anyone may type


@dataclass(frozen=True)
class StatBlock:
    level: int = 1
    max_hp: int = 20
    modifier: int = 0

    def __str__(self) -> str:
        modifier = f" and damage modifier +{self.modifier}" if self.modifier else ""
        return f"level {self.level} with {self.max_hp} HP{modifier}"


def after_level_change(block: StatBlock, change: int) -> StatBlock:
    """Changes the level and HP. At the lowest HP, a lost level reduces the modifier instead."""
    if block.level + change < 0:
        return block
    if block.max_hp + change * HP_STEP < LOWEST_MAX_HP:
        return StatBlock(block.level + change, block.max_hp, block.modifier - MODIFIER_STEP)
    return StatBlock(block.level + change, block.max_hp + change * HP_STEP, block.modifier)


def switched(block: StatBlock, change: int, *, to_modifier: bool) -> StatBlock:
    """Move the latest change of level from HP to the modifier, or back."""
    if to_modifier and change > 0 and block.level < MODIFIER_LEVEL:
        raise Refusal(f"A damage modifier can be chosen from level {MODIFIER_LEVEL}.")
    step = change if to_modifier else -change
    after = StatBlock(
        block.level, block.max_hp - step * HP_STEP, block.modifier + step * MODIFIER_STEP
    )
    if after.modifier < 0:
        raise Refusal("There is no damage modifier to give up.")
    if after.max_hp < LOWEST_MAX_HP:
        raise Refusal(f"Maximum HP never goes below {LOWEST_MAX_HP}.")
    return after


def levels_away(block: StatBlock, levels: int) -> StatBlock:
    for _ in range(abs(levels)):
        block = after_level_change(block, 1 if levels > 0 else -1)
    return block


def with_level(level: int, max_hp: int | None, modifier: int | None) -> StatBlock:
    """Derives the figures that are None. If both are, the modifier is 0."""
    all_hp = StatBlock().max_hp + HP_STEP * (level - StatBlock().level)
    if modifier is None:
        modifier = max(all_hp - (max_hp or all_hp), 0) // HP_STEP * MODIFIER_STEP
    if max_hp is None:
        max_hp = all_hp - modifier // MODIFIER_STEP * HP_STEP
    return StatBlock(level, max_hp, modifier)


def fault(block: StatBlock, *, advanced: bool = False) -> str | None:
    """Why no sequence of level changes could produce this stat block, or None if one could."""
    if block.level < 0 or block.modifier < 0 or block.max_hp < LOWEST_MAX_HP:
        return f"Level and modifier are never below 0, nor maximum HP below {LOWEST_MAX_HP}."
    if block.modifier % MODIFIER_STEP:
        return f"A damage modifier goes up in steps of {MODIFIER_STEP}."
    if block != (legal := with_level(block.level, None, block.modifier)):
        given = f"level {block.level} with +{block.modifier}"
        return f"That does not add up: {given} has {legal.max_hp} HP."
    if advanced and block.level < ADVANCED_COMBAT_LEVEL:
        return f"Advanced combat needs level {ADVANCED_COMBAT_LEVEL}."
    return None


def nearest_legal(block: StatBlock) -> StatBlock:
    """The closest legal stat block at the same level. A tie keeps the modifier."""

    def distance(other: StatBlock) -> tuple[int, int]:
        in_modifier = abs(other.modifier - block.modifier) * HP_STEP
        return abs(other.max_hp - block.max_hp) * MODIFIER_STEP + in_modifier, in_modifier

    modifiers = range(0, (block.level + 3) * MODIFIER_STEP, MODIFIER_STEP)
    return min((with_level(block.level, None, each) for each in modifiers), key=distance)
