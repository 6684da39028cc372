"""Forecasts against the rules themselves, and the first suggestion in a simulated lobby."""

import random
from datetime import UTC, datetime
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from board.forecasts import Forecast
from board.matchmaking import matchmakers, opponents
from jimothy.models import Nation
from jimothy.rules import engine, moves
from jimothy.rules.forecast import forecast
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.legality import why_no_special
from jimothy.rules.state import opening
from jimothy.rules.world import forces_at
from tests.factories import NationFactory
from tests.jimothy.message_board.boards import nation

AT = datetime(2026, 1, 1, tzinfo=UTC)
ARMIES = st.tuples(st.integers(0, 8), st.booleans(), st.integers(-100, 60_000))


@settings(max_examples=300)
@given(ARMIES, ARMIES, st.integers(0, 3))
def test_a_duel_goes_just_as_foreseen(first, second, wait):
    rules, nations, forces = HouseRules(special_wait=wait), [], {}
    for name, (level, advanced, figure) in zip("AB", (first, second), strict=True):
        nations.append(nation(name, ord(name), level, advanced=advanced and level > 2))
        forces[name] = Decimal(figure)
    state, turns = opening(tuple(nations), rules), 0
    while not state.over and turns < 500:
        special = not why_no_special(state, state.army(state.turn))
        attack = moves.Attack(
            by=state.turn, at=AT, defense_forces=forces[state.turn], special=special
        )
        state, turns = engine.apply(state, attack)[0], turns + 1
    foreseen = forecast(nations, forces, rules)
    assert (foreseen.turns, foreseen.favourite) == (
        (turns, *state.winners) if state.over else (None, "")
    )


def test_it_is_put_in_words():
    assert [
        str(Forecast(*each)) for each in [(9, "A", 1.2), (9, "A", 1.5), (1, "A", 2), (None,)]
    ] == [
        "About even, some 9 turns",
        "A has the edge, some 9 turns",
        "Lopsided, in favour of A, over at once",
        "Neither can beat the other",
    ]


def test_with_twenty_waiting_at_most_one_first_suggestion_in_twenty_is_lopsided(governor):
    """Each lobby is 21 nations at level 1, and each that deals any damage looks in turn."""
    dice, matchmaker = random.Random(18), matchmakers.every()["jimothy"]
    lobby, firsts = NationFactory.create_batch(21), []
    for _ in range(30):
        for each in lobby:
            each.defense_forces = forces_at(dice.random())
        Nation.objects.bulk_update(lobby, ["defense_forces"])
        firsts += [opponents.find(matchmaker, it)[0] for it in lobby if it.defense_forces >= 500]
    lopsided = sum(not each.is_close for each in firsts)
    print(f"{lopsided} of {len(firsts)} are lopsided")
    assert lopsided <= len(firsts) / 20
