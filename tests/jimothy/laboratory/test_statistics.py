from collections import Counter
from decimal import Decimal
from itertools import permutations
from statistics import median_low

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jimothy.laboratory.simulation import matchups
from jimothy.laboratory.simulation.matchups import Entrant, meetings, places_among, the_world
from jimothy.laboratory.simulation.statistics import EVERYONE, stats
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.legality import why_no_special
from jimothy.rules.state import opening
from tests.jimothy.laboratory.strategies import HOUSE_RULES
from tests.jimothy.rules.positions import attack, nation, played

ENTRANTS = st.builds(
    Entrant,
    forces=st.sampled_from([-5, 0, 400, 1500, 4200, 9400, 50_000]).map(Decimal),
    max_hp=st.sampled_from([5, 20, 30]),
    modifier=st.sampled_from([0, 0, 2]),
    advanced=st.booleans(),
)


def fought(first, second, rules):
    """The turns that the real engine takes, or None if nobody is ever hurt."""
    both = {"A": first, "B": second}
    nations = tuple(
        nation(name, side, 3, it.max_hp, it.modifier, it.advanced)
        for side, (name, it) in enumerate(both.items())
    )
    state, turns = opening(nations, rules), 0
    while not state.over:
        if all(army.harmless_attacks > rules.special_wait for army in state.armies):
            return None
        special = why_no_special(state, state.army(state.turn)) is None
        state = played(state, attack(state.turn, both[state.turn].forces, special=special))
        turns += 1
    return turns, state.winners == ["A"]


@settings(max_examples=40)
@given(st.lists(ENTRANTS, min_size=2, max_size=4).map(tuple), HOUSE_RULES)
def test_the_statistics_agree_with_the_engine(entrants, rules):
    wars = [fought(*pair, rules) for pair in permutations(entrants, 2)]
    ended, found = [war for war in wars if war], stats(entrants, rules)
    assert found.stuck == round(100 * wars.count(None) / len(wars))
    if ended:
        assert found.usual_turns == median_low(turns for turns, _ in ended)
        assert found.first_wins == round(100 * sum(won for _, won in ended) / len(ended))


def test_a_sample_of_opponents_gives_nearly_the_same_statistics(monkeypatch):
    sampled = stats(the_world(), HouseRules())
    monkeypatch.setattr(matchups, "MOST_MEETINGS", 10**6)
    whole = stats.__wrapped__(the_world(), HouseRules())
    for figure in ("first_wins", "lopsided", "stuck", "usual_turns"):
        assert getattr(sampled, figure) == pytest.approx(getattr(whole, figure), abs=2)
    assert sampled.advanced_wins[EVERYONE] == pytest.approx(whole.advanced_wins[EVERYONE], abs=2)


@pytest.mark.parametrize("count", [2, 8, 25, 26, 149, 150])
def test_every_nation_meets_as_many_others_and_never_itself(count):
    met = list(meetings(count))
    assert len(set(met)) == len(met) <= matchups.MOST_MEETINGS
    assert all(own != other for own, other in met)
    assert len(set(Counter(own for own, _ in met).values())) == 1


def test_a_sample_runs_from_the_weakest_to_the_strongest():
    assert places_among(3) == [0, 1, 2]
    first, *rest, last = places_among(5000)
    assert (first, len(set(rest)), last) == (16, 148, 4983)


@pytest.mark.parametrize(("times", "sign"), [(1, -1), (6, 1)])
def test_the_multiplier_decides_whether_advanced_combat_helps(times, sign):
    assert (
        sign * stats(the_world(), HouseRules(special_multiplier=times)).advanced_wins[EVERYONE] > 5
    )


def test_a_minimum_leaves_no_war_stuck():
    found = stats(the_world(), HouseRules(minimum_damage=1))
    assert (found.stuck, found.harmless) == (0, 0)
