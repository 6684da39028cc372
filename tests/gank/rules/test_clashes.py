import pytest

from tests.gank.rules.cast import (
    DODGE,
    after,
    attack,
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


def test_rule_7_pairs_like_with_like_unless_pairing_is_free():
    crossed = attack("A", "B", against="mind")
    assert "like against like" in refusal(fight_of({}, {}, free_pairing=False), crossed)
    assert outcome(fight_of({}, {"mind": 4}), crossed).clash.clash_over == 6


def test_rule_7_a_target_is_anyone_else_even_a_friend():
    fight = fight_of({}, {}, {"side": 1})
    assert not refusal(fight, attack("A", "C"))
    assert "somebody else" in refusal(fight, attack("A", "A"))
    assert "Nobody called" in refusal(fight, attack("A", "Z"))


@pytest.mark.parametrize(
    ("body", "over", "under", "damage"),
    [(0, 0, 10, 0), (10, 0, 0, 0), (11, 1, 0, 1), (20, 10, 0, 1), (21, 11, 0, 2), (31, 21, 0, 3)],
)
def test_rules_8_and_9_damage_is_one_for_each_ten_over(body, over, under, damage):
    clash = outcome(fight_of({"body": body}, {}), attack("A", "B")).clash
    assert (clash.clash_over, clash.clash_under, clash.damage) == (over, under, damage)


def test_rule_8_totals_may_be_negative():
    fight = fight_of({"modifiers": [modifier("Mud", -12)]}, {"modifiers": [modifier("Tar", -15)]})
    assert outcome(fight, attack("A", "B")).clash.clash_over == 3


@pytest.mark.parametrize(("body", "held"), [(11, ["Dazed"]), (10, [])])
def test_rule_9_a_harmless_clash_inflicts_only_on_success(body, held):
    move = attack("A", "B", "clash", inflicts={"name": "Dazed"})
    fight = after(fight_of({"body": body}, {}), move)
    assert (states(fight, "B"), fight.fighter("B").integrity) == (held, 3)


def test_rule_10_modifiers_count_when_they_say():
    kit = [
        modifier("Fur", 1),
        modifier("Sword", 2, when="attacking"),
        modifier("Shield", 4, when="defending"),
        modifier("Hat", 8, ability="mind"),
    ]
    slip = outcome(fight_of({"modifiers": kit}, {"modifiers": kit}), attack("A", "B"))
    assert slip.headline.startswith("Body 10 + 1 Fur + 2 Sword against Body 10 + 1 Fur + 4 Shield")


def test_rule_10_an_optional_modifier_counts_only_when_picked():
    kit = [modifier("Hook", 3, optional=True), modifier("Hat", 8, ability="mind", optional=True)]
    fight = fight_of({"modifiers": kit}, {"modifiers": kit})
    assert outcome(fight, attack("A", "B")).clash.clash_over == 0
    assert outcome(fight, attack("A", "B", using=["Hook", "Hook", "Hat"])).clash.clash_over == 3
    assert "no modifier called" in refusal(fight, attack("A", "B", using=["Cannon"]))


def waiting(**defender):
    return after(fight_of({"body": 14}, {"reactions": [DODGE]} | defender, {}), attack("A", "B"))


def test_rule_17_one_extra_simple_action_a_rotation():
    fight = after(fight_of({}, {}), do("simple", "B"))
    assert fight.turn == "A"
    assert "extra action" in refusal(fight, do("simple", "B"))
    assert not refusal(after(fight, *passes("AB")), do("simple", "B"))


def test_rule_17_the_extra_action_takes_the_place_of_a_reaction():
    fight = fight_of({"body": 14}, {"reactions": [DODGE]})
    assert after(fight, do("simple", "B"), attack("A", "B")).waiting is None


def test_rule_17_a_reaction_costs_the_next_move_action():
    fight = after(waiting(), do("react", "B", reaction="Dodge"))
    assert "no Move Action" in refusal(fight, do("move", "B"))
    assert not refusal(after(fight, do("simple", "B"), *passes("CA")), do("move", "B"))


def test_rule_17_two_reactions_owe_only_one_turn():
    dodge = do("react", "B", reaction="Dodge")
    fight = fight_of({"body": 14}, {"reactions": [DODGE], "priority": 20})
    fight = after(fight, narrated("set_priority", "A", priority=30), do("pass", "B"))
    fight = after(fight, attack("A", "B"), dodge, attack("A", "B"), dodge, *passes("BA"))
    assert not refusal(fight, do("move", "B"))


@pytest.mark.parametrize(
    "defender",
    [
        {"integrity": 0},
        {"body": 1, "reactions": [DODGE | {"amount": 2}]},
        {"body": 14},
        {"reactions": [DODGE | {"skill_cost": 1}]},
        {"reactions": [DODGE | {"ability": "mind"}]},
    ],
    ids=["exhausted", "same damage", "fails anyway", "cannot pay", "wrong score"],
)
def test_rule_18_a_clash_does_not_wait_in_vain(defender):
    assert waiting(**defender).waiting is None


@pytest.mark.parametrize("defender", [{}, {"body": 9}, {"body": 1}], ids=["fails", "ties", "less"])
def test_rule_18_a_clash_waits_for_a_reaction_that_matters(defender):
    fight = waiting(**defender)
    assert (fight.turn, fight.waiting_for) == ("A", "B")


def test_rule_18_any_affordable_reaction_may_answer():
    flinch = DODGE | {"name": "Flinch", "amount": 1, "skill_cost": 1}
    fight = waiting(reactions=[DODGE, flinch], skill_points=1)
    defender = after(fight, do("react", "B", reaction="Flinch")).fighter("B")
    assert (defender.integrity, defender.skill_points) == (2, 0)


def test_rule_18_only_bystanders_speak_while_a_clash_waits():
    assert after(waiting(), do("simple", "C")).waiting_for == "B"
    for move in (
        do("simple", "B"),
        do("simple", "A"),
        do("pass", "A"),
        do("allow", "C"),
        enter("C", "Wet"),
        narrated("set_priority", "C", priority=1),
    ):
        assert refusal(waiting(), move), move


@pytest.mark.parametrize("answer", [do("allow", "B"), {"type": "timeout"}])
def test_rule_18_silence_allows_the_clash(answer):
    fight = after(waiting(), answer)
    assert (fight.turn, fight.fighter("B").integrity, fight.fighter("B").timeouts) == ("B", 2, 0)


@pytest.mark.parametrize(
    ("who", "turn", "waits"), [("A", "B", None), ("B", "C", None), ("C", "A", "B")]
)
def test_rule_19_a_yield_drops_only_its_own_clash(who, turn, waits):
    fight = after(waiting(), do("yield", who))
    assert (fight.turn, fight.waiting_for, fight.fighter("B").integrity) == (turn, waits, 3)


def test_two_move_actions_must_differ_and_hold_one_attack():
    jab = {"name": "Jab", "with": "body", "against": "body", "damage": True}
    fight = after(fight_of({"second_move": True, "listed_moves": [jab]}, {}), attack("A", "B"))
    assert "must differ" in refusal(fight, attack("A", "B"))
    assert "must differ" in refusal(fight, do("listed", "A", move="Jab", target="B"))
    assert refusal(fight, do("simple", "A"))
    assert after(fight, do("move", "A")).turn == "B"
