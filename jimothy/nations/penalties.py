"""Applying and reversing level penalties."""

from board.fights.sheets import locked
from board.models import Punishment
from jimothy.models import LevelPenalty, Nation
from jimothy.nations import ledger
from jimothy.rules.stat_block import StatBlock
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL


def take(penalty: LevelPenalty, nation: Nation, reason: str) -> None:
    """The caller holds the nation's lock, and saves it."""
    before, was_advanced = nation.stat_block, nation.advanced
    after = ledger.shifted(before, -penalty.levels, -penalty.modifier)
    _write(nation, after, reason)
    penalty.levels, penalty.modifier = before.level - after.level, before.modifier - after.modifier
    penalty.ended_advanced = was_advanced and not nation.advanced
    penalty.save(update_fields=["levels", "modifier", "ended_advanced"])


def give_back(punishment: Punishment) -> None:
    for penalty in LevelPenalty.objects.filter(pk=punishment.pk):
        with locked(penalty.nation) as nation:
            after = ledger.shifted(nation.stat_block, penalty.levels, penalty.modifier)
            _write(nation, after, "A level penalty ended")
            nation.advanced |= penalty.ended_advanced and after.level >= ADVANCED_COMBAT_LEVEL


def take_again(punishment: Punishment) -> None:
    for penalty in LevelPenalty.objects.filter(pk=punishment.pk):
        with locked(penalty.nation) as nation:
            take(penalty, nation, "A level penalty is in force again")


def _write(nation: Nation, after: StatBlock, reason: str) -> None:
    """A penalty is temporary, so it does not close an open choice of HP or modifier."""
    choice = nation.open_choice
    ledger.write_line(nation, after, reason)
    nation.open_choice = choice
