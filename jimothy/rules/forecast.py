"""How a war goes if every nation attacks on every turn, with today's Defense Forces."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from board.forecasts import Forecast
from board.referee import listed
from jimothy.rules.damage import Blow, damage
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.state import Nation


@dataclass(slots=True, eq=False)
class _Fighter:
    side: int
    hp: int
    hits: Sequence[int]
    attacks: int = 0


def forecast(
    nations: Sequence[Nation], forces: Mapping[str, Decimal], rules: HouseRules
) -> Forecast:
    """`nations` are in turn order. Each attacks the enemy that deals the most for its max HP."""
    fighters = [
        _Fighter(it.side, it.max_hp, cycle(forces[it.name], it.modifier, it.advanced, rules))
        for it in nations
    ]
    if (last_blow := _play_out(fighters)) is None:
        return Forecast(None)
    winner, loser = last_blow
    favourite = listed(it.name for it in nations if it.side == winner.side)
    lead = math.inf
    if any(it.attacks for it in fighters if it.side != winner.side):
        at = loser.attacks % len(loser.hits)
        left = sum(max(it.hp, 0) for it in fighters if it.side == winner.side)
        needed = loser.attacks + _attacks_to_deal(left, [*loser.hits[at:], *loser.hits[:at]])
        lead = max(needed / winner.attacks, 1)
    return Forecast(sum(it.attacks for it in fighters), favourite, lead)


def _play_out(fighters: list[_Fighter]) -> tuple[_Fighter, _Fighter] | None:
    """The attacker and the target of the last attack. None if nobody can win."""
    by_threat = sorted(fighters, key=lambda it: -sum(it.hits) / it.hp)

    def target_of(fighter: _Fighter) -> _Fighter | None:
        for it in by_threat:
            if it.hp > 0 and it.side != fighter.side:
                return it
        return None

    while True:
        aims = [(it, target) for it in fighters if it.hp > 0 and (target := target_of(it))]
        if not _skip_cycles_in_which_none_falls(aims):
            return None
        for fighter in fighters * len(fighters[0].hits):
            if fighter.hp > 0 and (target := target_of(fighter)):
                target.hp -= fighter.hits[fighter.attacks % len(fighter.hits)]
                fighter.attacks += 1
                if target.hp <= 0 and target_of(fighter) is None:
                    return fighter, target


def _skip_cycles_in_which_none_falls(aims: list[tuple[_Fighter, _Fighter]]) -> bool:
    """Returns False if no nation would ever fall."""
    taken: dict[_Fighter, int] = {}
    for fighter, target in aims:
        taken[target] = taken.get(target, 0) + sum(fighter.hits)
    if not any(taken.values()):
        return False
    cycles = min((target.hp - 1) // dealt for target, dealt in taken.items() if dealt)
    for fighter, target in aims:
        fighter.attacks += cycles * len(fighter.hits)
        target.hp -= cycles * sum(fighter.hits)
    return True


@lru_cache(maxsize=4096)
def cycle(forces: Decimal, modifier: int, advanced: bool, rules: HouseRules) -> tuple[int, ...]:
    """A nation's damage on each turn of its repeating cycle of attacks."""
    usual, last = (Blow.ADVANCED, Blow.SPECIAL) if advanced else (Blow.ORDINARY, Blow.ORDINARY)
    blows = [usual] * rules.special_wait + [last]
    return tuple(damage(forces, blow, modifier, rules).amount for blow in blows)


def is_harmless(forces: Decimal, modifier: int, advanced: bool, rules: HouseRules) -> bool:
    return not any(cycle(forces, modifier, advanced, rules))


def _attacks_to_deal(hp: int, hits: Sequence[int]) -> float:
    if not sum(hits):
        return math.inf
    cycles, rest = divmod(hp - 1, sum(hits))
    return cycles * len(hits) + 1 + sum(dealt <= rest for dealt in accumulate(hits))
