"""Applying a war's result to its nations, and reversing it."""

from contextlib import suppress

from board.models import Seat
from board.referee import Refusal, why_refused
from jimothy.models import Belligerent, Nation, War
from jimothy.nations import ledger
from jimothy.regions import eligibility
from jimothy.rules.levels import level_result
from jimothy.rules.stat_block import after_level_change, switched
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL, WarState

NOTHING_LEFT = "no level was left to lose"


def new_stat_blocks(war: War, state: WarState) -> list[str]:
    """Slip lines for each nation's new stat block, based on its level now, not at the start."""
    lines = []
    for each in war.belligerents:
        if change := level_result(state, state.army(each.name)).change:
            after = after_level_change(each.nation.stat_block, change)
            if after == each.nation.stat_block:
                lines.append(f"{each.name} stays at level 0: {NOTHING_LEFT}.")
                continue
            lines.append(f"{each.name} is now {after}.")
            with suppress(Refusal):
                other = switched(after, change, to_modifier=after.modifier == each.nation.modifier)
                lines.append(f"Until its next war starts, it may choose to be {other} instead.")
    return lines


def reward(war: War) -> None:
    for each in () if war.practice or war.is_friendly else war.belligerents:
        if each.result != Seat.Result.DRAWN:
            _change_level(war, war.position(), each)
        if each.result == Seat.Result.LOST and war.stakes_agreed and not each.debt:
            each.debt = Belligerent.Debt.OWED
            each.save()
        recount(each.nation)


def recount(nation: Nation) -> None:
    seats = nation.seats.exclude(fight__war__is_friendly=True)
    nation.wins = nation.earlier_wins + seats.filter(result=Seat.Result.WON).count()
    nation.losses = nation.earlier_losses + seats.filter(result=Seat.Result.LOST).count()
    nation.save()


def _change_level(war: War, state: WarState, seat: Belligerent) -> None:
    result = level_result(state, state.army(seat.name))
    after = after_level_change(seat.nation.stat_block, result.change)
    why = NOTHING_LEFT if result.change and after == seat.nation.stat_block else result.reason
    line = ledger.write_line(seat.nation, after, f"{seat.get_result_display()}: {why}", war)
    if line.levels:
        seat.nation.open_choice, seat.nation.chose_modifier = line, bool(line.modifier)
        seat.nation.has_chosen = False


def why_no_reopening(war: War) -> str | None:
    if gone := [each.name for each in war.belligerents if not (each.sheet_url or war.practice)]:
        return f"{gone[0]} has been removed."
    sides = [(each.nation, each.side) for each in war.belligerents]
    return why_refused(eligibility.check_sides, sides, war.pk)


def take_back(war: War) -> None:
    for each in war.belligerents:
        _take_back_levels(war, each.nation, war.position().army(each.name).nation.advanced)
        if each.debt == Belligerent.Debt.OWED:  # what has been paid stays paid
            each.debt = each.debt_awaits = ""
            each.save()
        recount(each.nation)


def _take_back_levels(war: War, nation: Nation, was_advanced: bool) -> None:
    lines = war.level_changes.filter(nation=nation)
    if not (levels := sum(line.levels for line in lines)):
        return
    after = ledger.shifted(nation.stat_block, -levels, -sum(line.modifier for line in lines))
    ledger.write_line(nation, after, "The result was taken back by a ruling", war)
    if was_advanced and levels < 0 and after.level == ADVANCED_COMBAT_LEVEL:
        nation.advanced = True  # losing the level is what switched it off
