"""What a level penalty takes from a nation, and gives back."""

from board.fights.sheets import locked
from board.models import Punishment
from jimothy.models import LevelPenalty, Nation
from jimothy.nations import ledger
from jimothy.rules.stat_block import StatBlock, fault, levels_away, with_level
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL


def take(penalty: LevelPenalty, nation: Nation, reason: str) -> None:
    """The caller holds the nation's lock, and saves it."""
    before, was_advanced = nation.stat_block, nation.advanced
    after = _moved(before, -penalty.levels, -penalty.modifier)
    _write(nation, after, reason)
    penalty.levels, penalty.modifier = before.level - after.level, before.modifier - after.modifier
    penalty.ended_advanced = was_advanced and not nation.advanced
    penalty.save(update_fields=["levels", "modifier", "ended_advanced"])


def give_back(punishment: Punishment) -> None:
    for penalty in LevelPenalty.objects.filter(pk=punishment.pk):
        with locked(penalty.nation) as nation:
            after = _moved(nation.stat_block, penalty.levels, penalty.modifier)
            _write(nation, after, "A level penalty ended")
            nation.advanced |= penalty.ended_advanced and after.level >= ADVANCED_COMBAT_LEVEL


def take_again(punishment: Punishment) -> None:
    for penalty in LevelPenalty.objects.filter(pk=punishment.pk):
        with locked(penalty.nation) as nation:
            take(penalty, nation, "A level penalty is in force again")


def _moved(block: StatBlock, levels: int, modifier: int) -> StatBlock:
    exact = with_level(block.level + levels, None, block.modifier + modifier)
    return levels_away(block, levels) if fault(exact) else exact


def _write(nation: Nation, after: StatBlock, reason: str) -> None:
    """The levels are only held for a while, so a choice of HP or modifier stays open."""
    choice = nation.open_choice
    ledger.write_line(nation, after, reason)
    nation.open_choice = choice
