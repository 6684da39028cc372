"""Every change to a stat block, each with its line in the nation's ledger."""

from contextlib import suppress

from accounts.models import User
from board.models import Notice, Seat
from board.notices.telling import tell
from board.referee import Refusal
from jimothy.models import Belligerent, LevelChange, Nation, War
from jimothy.rules.levels import level_result
from jimothy.rules.stat_block import StatBlock, after_level_change, switched
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL, State
from jimothy.services.nations import owned

NOTHING_LEFT = "no level was left to lose"


def lock_nations(war: War) -> None:
    """In one order, since two wars can start or end on the same nations at once."""
    ids = [each.nation_id for each in war.belligerents]
    nations = Nation.with_practice.select_for_update(no_key=True).order_by("pk").in_bulk(ids)
    for each in war.belligerents:
        each.nation = nations[each.nation_id]


def new_stat_blocks(war: War, state: State) -> list[str]:
    """The record goes by frozen levels. These lines say what that does to the nations today."""
    lines = []
    for each in war.belligerents:
        if change := level_result(state, state.army(each.name)).change:
            after = after_level_change(each.nation.stat_block, change)
            stays = after == each.nation.stat_block
            lines.append(
                f"{each.name} stays at level 0: {NOTHING_LEFT}."
                if stays
                else f"{each.name} is now {after}."
            )
            if not stays and (other := switchable(after, change, each.nation.modifier)):
                lines.append(f"Until its next war starts, it may choose to be {other} instead.")
    return lines


def switchable(block: StatBlock, change: int, modifier_before: int) -> StatBlock | None:
    with suppress(Refusal):
        return switched(block, change, to_modifier=block.modifier == modifier_before)
    return None


def undecided(nation: Nation) -> StatBlock | None:
    """The other stat block, while its owner has yet to say which they want."""
    if nation.open_choice_id and not nation.has_chosen:
        with suppress(Refusal):
            return other_choice(nation)
    return None


def closing_choices(war: War) -> list[str]:
    nations = (each.nation for each in war.belligerents if undecided(each.nation))
    return [
        f"The start of the war closes {nation}’s choice of HP or modifier" for nation in nations
    ]


def close_choice(nation: Nation, war: War) -> None:
    if undecided(nation):
        words = f"“{war}” has started, so {nation} stays at {nation.stat_block}."
        tell([nation.owner], Notice.Kind.NEWS, words, nation.get_absolute_url())
    nation.open_choice = None
    nation.save(update_fields=["open_choice"])


def record_result(war: War, state: State) -> None:
    if war.practice:
        return
    for each in war.belligerents:
        if state.winning_side is None:
            each.result = Seat.Result.DRAWN
        else:
            each.result = Seat.Result.WON if each.name in state.winners else Seat.Result.LOST
            _change_level(war, state, each)
        if each.result == Seat.Result.LOST and war.stakes_agreed:
            each.debt = each.debt or Belligerent.Debt.OWED
        each.save()
        recount(each.nation)


def recount(nation: Nation) -> None:
    nation.wins = nation.seats.filter(result=Seat.Result.WON).count()
    nation.losses = nation.seats.filter(result=Seat.Result.LOST).count()
    nation.save()


def _change_level(war: War, state: State, seat: Belligerent) -> None:
    result = level_result(state, state.army(seat.name))
    after = after_level_change(seat.nation.stat_block, result.change)
    why = NOTHING_LEFT if result.change and after == seat.nation.stat_block else result.reason
    line = write(seat.nation, after, f"{seat.get_result_display()}: {why}", war)
    if line.levels:
        seat.nation.open_choice, seat.nation.chose_modifier = line, bool(line.modifier)
        seat.nation.has_chosen = False


def write(nation: Nation, after: StatBlock, reason: str, war: War | None = None) -> LevelChange:
    """The caller holds the nation's lock, and saves it."""
    line = nation.ledger.create(
        war=war,
        levels=after.level - nation.level,
        hp=after.max_hp - nation.max_hp,
        modifier=after.modifier - nation.modifier,
        level_after=after.level,
        reason=reason,
    )
    nation.level, nation.max_hp, nation.modifier = after.level, after.max_hp, after.modifier
    nation.advanced &= after.level >= ADVANCED_COMBAT_LEVEL
    if line.levels:
        nation.open_choice = None
    return line


def other_choice(nation: Nation) -> StatBlock:
    if nation.open_choice is None:
        raise Refusal("The choice closed when a war started or the level changed again.")
    return switched(
        nation.stat_block, nation.open_choice.levels, to_modifier=not nation.chose_modifier
    )


def choose(*, player: User, nation: Nation, modifier: bool) -> None:
    """Take the latest change of level in the damage modifier, or in HP."""
    with owned(player, nation) as nation:
        nation.has_chosen = True
        if modifier != nation.chose_modifier:
            after = other_choice(nation)
            assert nation.open_choice
            reason = "Chose the modifier instead of HP" if modifier else "Chose HP after all"
            write(nation, after, reason, nation.open_choice.war)
            nation.chose_modifier = modifier
