import pytest

from gank.rules.options import deadlocked, must_pass
from tests.gank.rules.cast import (
    after,
    attack,
    character,
    do,
    enter,
    fight_of,
    modifier,
    narrated,
    outcome,
    passes,
    refusal,
    states,
)


def test_rule_11_exhausted_allows_only_simple_actions_under_any_state():
    fight = after(fight_of({"integrity": 0}, {}), enter("A", "Happy"))
    assert "Exhausted" in refusal(fight, do("move", "A"))
    assert not refusal(fight, do("simple", "A"))


def test_rule_11_becoming_exhausted_ends_no_state():
    fight = after(fight_of({"body": 11}, {"integrity": 1}), enter("B", "Wet"), attack("A", "B"))
    assert (fight.fighter("B").exhausted, states(fight, "B")) == (True, ["Wet"])


def test_rule_12_integrity_stops_at_absolution():
    fight = fight_of({"body": 500}, {}, {})
    assert outcome(fight, attack("A", "B")).clash.damage == 49
    fight = after(fight, attack("A", "B"))
    assert (fight.fighter("B").integrity, fight.order) == (-3, ["A", "C"])
    assert "out of the fight" in refusal(fight, attack("C", "B"))
    assert "out of the fight" in refusal(fight, narrated("heal", "B", amount=1))


def test_rule_13_a_state_ends_the_others_unless_one_stacks():
    fight = after(fight_of({}, {}), enter("A", "Wet"), enter("A", "Cursed", stacks=True))
    assert states(fight, "A") == ["Wet", "Cursed"]
    assert states(after(fight, enter("A", "Dry")), "A") == ["Cursed", "Dry"]
    assert states(after(fight, enter("A", "Wet", stacks=True)), "A") == ["Cursed", "Wet"]


def test_rule_13_the_strictest_state_decides():
    fight = after(
        fight_of({}, {}),
        enter("A", "Out", allows="none"),
        enter("A", "Shy", allows="simple", stacks=True),
    )
    assert "no actions" in refusal(fight, do("simple", "A"))
    assert not refusal(fight, do("pass", "A"))


def test_rule_13_an_escape_must_beat_the_score_of_the_state():
    held = enter("A", "Held", allows="none", escape="body", scores=[{"name": "Grip", "amount": 10}])
    for body, left in ((10, ["Held"]), (11, [])):
        fight = after(fight_of({"body": body}, {}), held, do("escape", "A", name="Held"))
        assert states(fight, "A") == left


def test_rule_14_a_turn_under_way_does_not_count():
    fight = after(fight_of({}, {}), enter("A", "Wet", turns=1), enter("B", "Wet", turns=1))
    fight = after(fight, *passes("AB"))
    assert (states(fight, "A"), states(fight, "B")) == (["Wet"], [])
    assert states(after(fight, do("pass", "A")), "A") == []


def test_rule_14_only_a_held_state_can_be_left():
    fight, leave = fight_of({}, {}), narrated("leave_state", "A", name="Wet")
    assert refusal(fight, leave)
    assert states(after(fight, enter("A", "Wet"), *passes("ABAB"), leave), "A") == []


def test_rule_15_order_is_priority_then_ranking_then_joining():
    hat = modifier("Hat", 50, ability="mind")
    fight = fight_of({}, {"modifiers": [hat]}, {"ranking": 1}, {"mind": 0, "priority": 11})
    assert fight.order == ["D", "C", "A", "B"]


def test_rule_15_priority_and_newcomers_wait_for_the_rotation():
    join = {"type": "join", "character": character("C", 3, mind=50)}
    fight = after(fight_of({}, {}), narrated("set_priority", "B", priority=20), join)
    assert (fight.order, fight.turn) == (["A", "B"], "A")
    assert refusal(fight, attack("A", "C"))
    fight = after(fight, *passes("AB"))
    assert (fight.order, fight.rotation, fight.seconds) == (["C", "B", "A"], 2, 2)


@pytest.mark.parametrize(
    "move", [attack("A", "B"), do("move", "A"), do("simple", "A"), do("pass", "A")]
)
def test_rule_16_one_action_is_the_turn(move):
    assert after(fight_of({}, {}), move).turn == "B"


@pytest.mark.parametrize("move", [attack("B", "A"), do("move", "B"), do("pass", "B")])
def test_rule_16_nobody_moves_out_of_turn(move):
    assert "the turn of A" in refusal(fight_of({}, {}), move)


def test_rule_19_everyone_on_the_last_side_wins():
    fight = after(fight_of({}, {}, {"side": 1}), do("yield", "A"), do("yield", "B"))
    assert (fight.winners, fight.turn) == (["A", "C"], None)
    assert "over" in refusal(fight, do("pass", "C"))


def test_rule_19_the_last_move_ends_no_turn():
    fight = after(fight_of({}, {"body": 500}), enter("B", "Wet", turns=1), do("pass", "A"))
    fight = after(fight, attack("B", "A"))
    assert (fight.winners, fight.rotation, states(fight, "B")) == (["B"], 1, ["Wet"])


def test_rule_19_a_victory_is_claimed_over_the_exhausted():
    fight = fight_of({"integrity": 0}, {})
    assert after(fight, do("end", "B")).winners == ["B"]
    assert refusal(after(fight, enter("B", "Shy", allows="simple")), do("end", "B"))
    assert refusal(fight_of({"integrity": 0}, {}, {}), do("end", "B"))


def test_rule_19_one_fighter_calls_a_draw_only_when_all_are_exhausted():
    assert refusal(fight_of({"integrity": 0}, {}), do("draw", "A"))
    fight = after(fight_of({"integrity": 0}, {"integrity": -1}), do("draw", "B"))
    assert (fight.over, fight.winners) == (True, [])


def test_rule_19_a_deadlock_counts_moves_that_can_be_paid_for():
    jab = {
        "name": "Jab",
        "with": "body",
        "against": "body",
        "damage": True,
        "bonus": 1,
        "skill_cost": 1,
    }
    assert deadlocked(fight_of({"listed_moves": [jab]}, {}))
    assert not deadlocked(fight_of({"listed_moves": [jab], "skill_points": 1}, {}))


def test_rule_20_three_timeouts_in_a_row_yield():
    missed = [{"type": "timeout"}, do("pass", "B")]
    fight = after(fight_of({}, {}), *missed * 2)
    assert after(fight, missed[0]).winners == ["B"]
    assert not after(fight, *passes("AB"), *missed * 2).over


def test_rule_20_passing_for_the_helpless_stops_if_it_would_never_end():
    fight = after(fight_of({}, {}), enter("A", "Out", allows="none"))
    assert must_pass(fight, "A")
    assert not must_pass(after(fight, enter("B", "Out", allows="none")), "A")
