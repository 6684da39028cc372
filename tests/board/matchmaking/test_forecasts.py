"""Forecasts compared with the engine, and the first suggestion in a simulated lobby."""

import random
from datetime import UTC, datetime
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from board.forecasts import Forecast
from board.matchmaking import matchmakers, opponents
from board.referee import listed
from jimothy.models import Nation
from jimothy.rules import engine, moves
from jimothy.rules.forecast import cycle, forecast
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.legality import why_no_special
from jimothy.rules.state import opening
from jimothy.rules.world import forces_at
from tests.factories import NationFactory
from tests.jimothy.rmb.pastes import nation
from tests.seeds import LONG

AT = datetime(2026, 1, 1, tzinfo=UTC)
ARMIES = st.tuples(st.integers(0, 8), st.booleans(), st.integers(-100, 60_000))


@settings(max_examples=400 if LONG else 100)
@given(st.lists(st.tuples(ARMIES, st.integers(1, 3)), min_size=2, max_size=5), st.integers(0, 3))
def test_a_war_goes_exactly_as_forecast(armies, wait):
    rules, nations, forces = HouseRules(special_wait=wait), [], {}
    for place, ((level, advanced, figure), side) in enumerate(armies):
        name, side = "ABCDE"[place], place + 1 if place < 2 else side
        nations.append(nation(name, side, level, advanced=advanced and level > 2))
        forces[name] = Decimal(figure)

    def threat(army):
        return sum(cycle(forces[army.name], 0, army.nation.advanced, rules)) / army.nation.max_hp

    def is_stuck(state):
        return all(army.harmless_attacks > wait + 1 for army in state.still_in)

    state, turns = opening(tuple(nations), rules), 0
    while not state.over and turns < 3000 and not is_stuck(state):
        army = state.army(state.turn)
        special, target = not why_no_special(state, army), max(state.enemies(army), key=threat).name
        attack = moves.Attack(
            by=army.name, at=AT, defense_forces=forces[army.name], special=special, target=target
        )
        state, turns = engine.apply(state, attack)[0], turns + 1
    foreseen = forecast(nations, forces, rules)
    assert (foreseen.turns, foreseen.favourite) == (
        (turns, listed(state.winners)) if state.over else (None, "")
    )


def test_a_loser_with_no_turn_is_lopsided_and_a_pair_can_lose():
    def forecast_of(nations, *figures):
        forces = {it.name: Decimal(each) for it, each in zip(nations, figures, strict=True)}
        return forecast(nations, forces, HouseRules())

    assert not forecast_of([nation("A", 1, level=2), nation("B", 2)], 20_000, 25_000).is_close
    three = [nation("A", 1), nation("B", 2), nation("C", 2)]
    assert forecast_of(three, 20_000, 10_000, 10_000).favourite == "A"


def test_it_is_put_in_words():
    assert [
        str(Forecast(*each)) for each in [(9, "A", 1.2), (9, "A", 1.5), (1, "A", 2), (None,)]
    ] == [
        "Evenly matched, about 9 turns",
        "A is the slight favourite, about 9 turns",
        "Lopsided, in favour of A, over at once",
        "Neither can beat the other",
    ]


def test_with_twenty_waiting_at_most_one_first_suggestion_in_twenty_is_lopsided(governor):
    """Each lobby has 21 nations at level 1. Each that can deal damage looks for an opponent."""
    dice, matchmaker = random.Random(18), matchmakers.every()["jimothy"]
    lobby, firsts = NationFactory.create_batch(21), []
    for _ in range(30 if LONG else 10):
        for each in lobby:
            each.defense_forces = forces_at(dice.random())
        Nation.objects.bulk_update(lobby, ["defense_forces"])
        firsts += [
            opponents.best(matchmaker.forecast_against(it, opponents.nearest(matchmaker, it)))[0]
            for it in lobby
            if it.defense_forces >= 500
        ]
    lopsided = sum(not each.is_close for each in firsts)
    print(f"{lopsided} of {len(firsts)} are lopsided")
    assert lopsided <= len(firsts) / 20
