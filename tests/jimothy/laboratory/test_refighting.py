from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from broadside.replay import replay
from jimothy.laboratory.simulation.past_moves import past_war
from jimothy.laboratory.simulation.refighting import Assumed, Ending, Unsettled, refight
from jimothy.rules import moves
from jimothy.rules.damage import Blow, damage, forces_behind
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.legality import legal_moves
from jimothy.rules.record import RECORD, STATE, Record
from tests.jimothy.laboratory.strategies import HOUSE_RULES
from tests.jimothy.rules.positions import NOON, after, attack, nation, played, war_of

TWO = (nation("A", 1), nation("B", 2))
A_WINS = (attack("A", 10_000), attack("B", 19_000), attack("A", 10_000))
ADVANCED = (nation("A", 1, level=3, advanced=True), nation("B", 2))


def again(*past, nations=TWO, today=None, **rules):
    return refight(past_war(Record(nations=nations, moves=past)), HouseRules(**rules), today or {})


def test_more_damage_can_end_a_war_before_its_winner_won():
    found = again(*A_WINS, damage_divisor=900)
    assert (found.was, found.would_be) == (Ending(("A",), 3), Ending(("B",), 2))
    assert (found.ends_otherwise, found.assumed) == (True, ())


def test_past_its_record_a_war_goes_on_with_the_last_forces():
    found = again(*A_WINS, damage_divisor=1100)
    assert (found.would_be, found.assumed) == (Ending(("B",), 4), (Assumed.FOUGHT_ON,))


def test_stated_damage_is_worked_back_to_forces():
    stated = [moves.Attack(by=by, at=NOON, damage=n) for by, n in (("A", 10), ("B", 19), ("A", 10))]
    found = again(*stated, damage_divisor=900)
    assert (found.would_be, found.assumed) == (Ending(("B",), 2), (Assumed.STATED,))


@given(st.integers(0, 200_000), st.sampled_from(Blow), st.sampled_from([0, 2, 6]), HOUSE_RULES)
def test_the_forces_behind_any_damage_deal_it(forces, blow, modifier, rules):
    dealt = damage(Decimal(forces), blow, modifier, rules).amount
    assert (
        damage(forces_behind(dealt, blow, modifier, rules), blow, modifier, rules).amount == dealt
    )


def test_a_nation_that_never_attacked_has_todays_forces_or_is_unknown():
    blow = attack("A", 20_000)
    found = again(blow, damage_cap=10, today={"B": Decimal(1000)})
    assert (found.would_be, Assumed.TODAYS in found.assumed) == (Ending(("A",), 3), True)
    assert again(blow, damage_cap=10).would_be.unsettled is Unsettled.UNKNOWN


def test_a_war_can_be_stuck_or_all_but_endless():
    assert again(*A_WINS, damage_divisor=100_000).would_be.unsettled is Unsettled.STUCK
    giants = (nation("A", 1, max_hp=400), nation("B", 2, max_hp=400))
    blows = [attack("AB"[turn % 2], 40_000) for turn in range(19)]
    assert again(*blows, nations=giants, damage_cap=1).would_be.unsettled is Unsettled.LONG


def test_an_imposed_peace_needs_its_stalemate_but_an_agreed_one_holds():
    harmless = [attack(name, 0) for name in "ABABAB"]
    imposed = moves.ImposedPeace(by="A", at=NOON)
    assert again(*harmless, imposed, minimum_damage=1).would_be == Ending(("A",), 39)
    assert not again(*harmless, imposed, damage_cap=9).ends_otherwise
    assert not again(*harmless, moves.Peace(at=NOON), minimum_damage=1).ends_otherwise


def test_less_time_forfeits_a_slow_turn_unless_its_clock_was_reset():
    first, slow = A_WINS[:2], attack("A", 10_000, at=after(30))
    assert again(*first, slow, turn_hours=29).assumed == (Assumed.LATE,)
    assert not again(*first, slow, turn_hours=30).ends_otherwise
    gift = moves.Clock(at=NOON, deadline=after(80))
    assert not again(*first, gift, slow, turn_hours=1).ends_otherwise


def test_more_time_saves_nobody():
    found = again(attack("A"), moves.Timeout(at=after(73)), turn_hours=100)
    assert (found.ends_otherwise, found.assumed) == (False, (Assumed.LEFT,))


def test_another_wait_moves_the_special_attack():
    past = [*(attack(name, 6000) for name in "ABAB"), attack("A", 6000, special=True)]
    found = again(*past, nations=ADVANCED, special_wait=1)
    assert (found.would_be, found.assumed) == (Ending(("A",), 3), (Assumed.SPECIALS,))


@given(st.randoms(use_true_random=False), HOUSE_RULES, HOUSE_RULES)
def test_any_war_can_be_fought_again_and_the_same_figures_end_it_the_same(dice, old, new):
    nations = (*ADVANCED, nation("C", dice.choice([2, 3]), modifier=2))[: dice.choice([2, 3])]
    record = Record(nations=nations, house_rules=old, moves=())
    state, past = record.opening, []
    while not state.over:
        options = legal_moves(state, NOON, Decimal(dice.choice([0, 4000, 9400])))
        if state.started:
            options.append(moves.SetHp(target=state.turn, hp=7, at=NOON))
            options.append(moves.Clock(at=NOON, deadline=after(9), defense_forces=Decimal(2000)))
        attacks = [move for move in options if isinstance(move, moves.Attack)]
        move = dice.choice(attacks if dice.random() < 0.8 else options)
        past.append(move if len(past) < 40 else moves.Peace(at=NOON))
        state = played(state, past[-1])
    record = replace(record, moves=tuple(past))
    assert refight(past_war(record), new, {}).was.winners == tuple(state.winners)
    same = refight(past_war(record), replace(old, turn_hours=73), {})
    assert same.would_be == same.was


@pytest.mark.parametrize(("rules", "dealt"), [({}, 28), ({"special_multiplier": 2}, 19)])
def test_rule_7_a_record_without_a_multiplier_triples(rules, dealt):
    record = RECORD.dump(Record(nations=ADVANCED, moves=(attack("A", 9400, special=True),)))
    assert replay(record | {"house_rules": {"special_wait": 0} | rules})["damage"] == [dealt]


def test_rule_7_a_state_stored_without_a_multiplier_loads_the_same():
    stored = STATE.dump(war_of())
    del stored["house_rules"]["special_multiplier"]
    assert STATE.load(stored, 1) == war_of()
