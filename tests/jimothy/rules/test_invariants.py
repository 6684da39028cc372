import json
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from board.referee import Refusal
from jimothy.rules.engine import apply
from jimothy.rules.legality import legal_moves
from jimothy.rules.moves import ImposedPeace, Peace, Surrender, Timeout
from jimothy.rules.record import MOVE, STATE
from jimothy.rules.stat_block import StatBlock, after_level_change, switched
from tests.jimothy.rules.positions import NOON, attack, nation, war_of

NAMES = ["A", "B", "C", "D", "Nobody"]
FORCES = st.sampled_from(["-3.5", "0", "0", "2500.50", "9400"]).map(Decimal)
WAITS = st.sampled_from([0, 1, 1, 1, 1, 72, 73]).map(lambda hours: timedelta(hours=hours))


@st.composite
def positions(draw):
    """A war in progress and the time of its next move. Attacks are favoured so that wars last."""
    sides = [1, 2, *draw(st.lists(st.integers(1, 3), max_size=2))]
    nations = [
        nation(name, side, level=3, advanced=draw(st.booleans()))
        for name, side in zip(NAMES, sides, strict=False)
    ]
    state, at = war_of(*nations, started_at=draw(st.sampled_from([None, NOON]))), NOON
    for _ in range(draw(st.integers(0, 12))):
        if offered := legal_moves(state, at, draw(FORCES)):
            attacks = [move for move in offered if move.type == "attack"]
            state, _ = apply(state, draw(st.sampled_from(attacks * 10 + offered)))
            at += draw(WAITS)
    return state, at


def every_move(at):
    yield from (Timeout(at=at), Peace(at=at))
    for name in NAMES:
        yield from (Surrender(by=name, at=at), ImposedPeace(by=name, at=at))
    for name, target, special in product(NAMES, NAMES, (False, True)):
        yield attack(name, 1000, at, target=target, special=special)


@given(positions())
def test_the_engine_accepts_the_offered_moves_and_no_others(position):
    state, at = position
    accepted = set()
    for move in every_move(at):
        with suppress(Refusal):
            apply(state, move)
            accepted.add(move)
    assert accepted == set(legal_moves(state, at, Decimal(1000)))


@given(positions())
def test_an_open_war_has_a_move_and_a_nation_still_in_on_turn(position):
    state, at = position
    assert bool(legal_moves(state, at, Decimal(0))) != state.over
    assert state.over or not state.army(state.turn).out


@given(positions(), FORCES)
def test_states_and_moves_survive_json(position, forces):
    state, at = position
    assert STATE.load(json.loads(json.dumps(STATE.dump(state)))) == state
    for move in legal_moves(state, at, forces):
        assert MOVE.load(json.loads(json.dumps(MOVE.dump(move)))) == move


@given(st.integers(0, 12), st.lists(st.tuples(st.sampled_from([1, -1]), st.integers(0, 3))))
def test_rule_28_the_equation_holds_over_any_career(early_wins, career):
    block = StatBlock()
    for change, switches in [(1, 1)] * early_wins + career:
        before, block = block, after_level_change(block, change)
        assert_adds_up(block)
        in_modifier = block.modifier != before.modifier
        for _ in range(switches if block != before else 0):
            with suppress(Refusal):
                block = switched(block, change, to_modifier=not in_modifier)
                in_modifier = not in_modifier
            assert_adds_up(block)


def assert_adds_up(block):
    assert block.max_hp + 2.5 * block.modifier == 15 + 5 * block.level
    assert min(block.level, block.modifier, block.max_hp - 5) >= 0
