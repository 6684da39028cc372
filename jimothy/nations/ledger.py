"""Changes to a stat block. Each one adds a line to the nation's ledger."""

from contextlib import suppress
from datetime import datetime

from accounts.models import User
from board.fights.sheets import lock_all
from board.models import Notification
from board.notifications.notify import notify
from board.referee import Refusal
from jimothy.models import LevelChange, Nation, War
from jimothy.nations.services import owned, tell_proposed_wars
from jimothy.rules.stat_block import StatBlock, fault, levels_away, switched, with_level
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL


def lock_sheets(war: War) -> None:
    ids = [each.nation_id for each in war.belligerents]
    nations = lock_all(Nation.with_practice, ids)
    for each in war.belligerents:
        each.nation = nations[each.nation_id]


def undecided(nation: Nation) -> StatBlock | None:
    """The alternative stat block, if the owner has yet to choose HP or modifier."""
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
        notify([nation.owner], Notification.Kind.NEWS, words, nation.get_absolute_url())
    nation.open_choice = None
    nation.save(update_fields=["open_choice"])


def line_between(before: StatBlock, after: StatBlock, **details: object) -> LevelChange:
    return LevelChange(
        levels=after.level - before.level,
        hp=after.max_hp - before.max_hp,
        modifier=after.modifier - before.modifier,
        level_after=after.level,
        **details,
    )


def write_line(
    nation: Nation, after: StatBlock, reason: str, war: War | None = None
) -> LevelChange:
    """The caller holds the nation's lock, and saves it."""
    line = line_between(nation.stat_block, after, nation=nation, war=war, reason=reason)
    line.save()
    if after != nation.stat_block:
        tell_proposed_wars(nation)
    nation.level, nation.max_hp, nation.modifier = after.level, after.max_hp, after.modifier
    nation.advanced &= after.level >= ADVANCED_COMBAT_LEVEL
    if line.levels:
        nation.open_choice = None
    return line


def shifted(block: StatBlock, levels: int, modifier: int) -> StatBlock:
    """Adds both amounts. If the result is not a legal stat block, only the levels are added."""
    exact = with_level(block.level + levels, None, block.modifier + modifier)
    return levels_away(block, levels) if fault(exact) else exact


def stat_block_at(nation: Nation, at: datetime) -> StatBlock:
    since = list(nation.ledger.filter(at__gt=at).values_list("levels", "hp", "modifier"))
    levels, hp, modifier = map(sum, zip((0, 0, 0), *since, strict=True))
    return StatBlock(nation.level - levels, nation.max_hp - hp, nation.modifier - modifier)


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
            write_line(nation, after, reason, nation.open_choice.war)
            nation.chose_modifier = modifier
