"""Infers stat blocks from the HP that a war's posts report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from jimothy.rmb.reader.read_post import likely
from jimothy.rules.readings import Kind, LineUp, Said
from jimothy.rules.stat_block import HP_STEP, fault, with_level
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL, Nation


def that_fit(posts: Sequence[Said], line_up: LineUp) -> LineUp:
    """The nations whose stat blocks differ from what most of their attacks imply."""
    taken, implied = Counter[str](), defaultdict[str, list[int]](list)
    attacks = [post for post in posts if post.reading.kind == Kind.ATTACK]
    for post in posts:
        reading, side = post.reading, line_up[post.nation].side
        if reading.kind == Kind.UNCLEAR and likely(post.text, post.nation, line_up):
            break  # it may have dealt damage
        if reading.kind != Kind.ATTACK:
            continue
        if reading.hp is not None:
            implied[post.nation].append(reading.hp + taken[post.nation])
        enemies = [each for each in line_up if line_up[each].side != side]
        if not (reading.target or len(enemies) == 1):
            break
        taken[reading.target or enemies[0]] += reading.damage or 0
    found = {}
    for each, figures in implied.items():
        [(max_hp, times)] = Counter(figures).most_common(1)
        has_special = any(it.reading.special for it in attacks if it.nation == each)
        if 2 * times > len(figures) and (nation := _with(line_up[each], max_hp, has_special)):
            found[each] = nation
    return found


def _with(nation: Nation, max_hp: int, has_special: bool) -> Nation | None:
    levels, rest = divmod(max_hp - nation.max_hp, HP_STEP)
    block = with_level(nation.level + levels, None, nation.modifier)
    if rest or fault(block):
        return None
    advanced = (nation.advanced or has_special) and block.level >= ADVANCED_COMBAT_LEVEL
    fitting = replace(nation, advanced=advanced, **vars(block))
    return None if fitting == nation else fitting


def in_words(nation: Nation) -> str:
    return f"{nation.name} at level {nation.level}" + " with advanced combat" * nation.advanced
