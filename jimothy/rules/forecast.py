"""How a war would go if every nation attacked on every turn, with today's Defense Forces."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from board.forecasts import Forecast
from board.referee import listed
from jimothy.rules.damage import Blow, over_a_cycle
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.state import Nation, by_side


def forecast(
    nations: Sequence[Nation], forces: Mapping[str, Decimal], rules: HouseRules
) -> Forecast:
    """`nations` are in turn order. It is exact for two, and for more it lets none fall early."""
    sides = by_side(nations)
    all_hp, needs = sum(nation.max_hp for nation in nations), []
    for place, allies in enumerate(sides):
        cycles = (cycle(forces[it.name], it.modifier, it.advanced, rules) for it in allies)
        together = [sum(hits) for hits in zip(*cycles, strict=True)]
        needs.append((rounds_to_deal(all_hp - sum(it.max_hp for it in allies), together), place))
    (rounds, place), (next_best, _), *_ = sorted(needs)
    if rounds == math.inf:
        return Forecast(None)
    winners = sides[place]
    turns = (int(rounds) - 1) * len(nations) + place + 1
    return Forecast(turns, listed(it.name for it in winners), next_best / rounds)


@lru_cache(maxsize=4096)
def cycle(forces: Decimal, modifier: int, advanced: bool, rules: HouseRules) -> tuple[int, ...]:
    """Its damage turn by turn, which then repeats."""
    return tuple(
        over_a_cycle(forces, modifier, rules)[Blow.ADVANCED if advanced else Blow.ORDINARY]
    )


def rounds_to_deal(hp: int, hits: Sequence[int]) -> float:
    if not sum(hits):
        return math.inf
    cycles, rest = divmod(hp - 1, sum(hits))
    return cycles * len(hits) + 1 + sum(dealt <= rest for dealt in accumulate(hits))
