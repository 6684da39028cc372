"""What levels do to a nation between wars. Always: HP + 2.5 × modifier = 15 + 5 × level."""

from dataclasses import dataclass

HP_STEP = 5
MODIFIER_STEP = 2
LOWEST_MAX_HP = 5


@dataclass(frozen=True)
class StatBlock:
    level: int = 1
    max_hp: int = 20
    modifier: int = 0


def after_level_change(block: StatBlock, change: int) -> StatBlock:
    """HP moves at once, so that nothing waits on a choice. At the lowest HP the modifier pays."""
    if block.level + change < 0:
        return block
    if block.max_hp + change * HP_STEP < LOWEST_MAX_HP:
        return _through_modifier(block, change)
    return StatBlock(block.level + change, block.max_hp + change * HP_STEP, block.modifier)


def _through_modifier(block: StatBlock, change: int) -> StatBlock:
    return StatBlock(block.level + change, block.max_hp, block.modifier + change * MODIFIER_STEP)
