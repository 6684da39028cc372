"""What levels do to a nation between wars. Always: HP + 2.5 × modifier = 15 + 5 × level."""

from dataclasses import dataclass

from board.referee import Refusal

HP_STEP = 5
MODIFIER_STEP = 2
MODIFIER_LEVEL = 5
LOWEST_MAX_HP = 5


@dataclass(frozen=True)
class StatBlock:
    level: int = 1
    max_hp: int = 20
    modifier: int = 0

    def __str__(self) -> str:
        modifier = f" and damage modifier +{self.modifier}" if self.modifier else ""
        return f"level {self.level} with {self.max_hp} HP{modifier}"


def after_level_change(block: StatBlock, change: int) -> StatBlock:
    """HP moves at once, so that nothing waits on a choice. At the lowest HP the modifier pays."""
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
