import pytest

from board.referee import Refusal
from jimothy.rules.engine import apply
from jimothy.rules.levels import on_losing, on_winning
from jimothy.rules.moves import Clock, Ignored, ImposedPeace, Peace, Surrender, Timeout
from jimothy.rules.state import turn_order
from tests.jimothy.rules.positions import NOON, after, attack, free_for_all, nation, played, war_of


def refusal(state, move):
    with pytest.raises(Refusal) as refused:
        apply(state, move)
    return str(refused.value)


def test_rule_11_a_special_attack_may_be_held_back_and_then_needs_charging_again():
    state = war_of(nation("A", 1, level=3, advanced=True), nation("B", 2))
    special = attack("A", special=True)
    assert "2 more ordinary attacks" in refusal(state, special)
    state = played(state, *[attack("A"), attack("B")] * 4, special, attack("B"))
    assert "2 more ordinary attacks" in refusal(state, special)


def test_rule_11_only_advanced_combat_has_a_special_attack():
    assert "not on advanced" in refusal(war_of(special_wait=0), attack("A", special=True))


def test_rule_13_an_ignored_declaration_forfeits_only_after_the_full_time():
    assert "still has time" in refusal(war_of(), Ignored(by="B", seen_at=NOON, at=after(72)))
    assert played(war_of(), Ignored(by="B", seen_at=NOON, at=after(72, 1))).winners == ["A"]


def test_rule_13_only_the_defender_of_an_unstarted_war_can_ignore_it():
    times = {"seen_at": after(-100), "at": NOON}
    assert "Only the defender" in refusal(war_of(), Ignored(by="A", **times))
    assert "has started" in refusal(war_of(started_at=NOON), Ignored(by="B", **times))


@pytest.mark.parametrize(
    "move",
    [Surrender(by="A", at=NOON), Peace(at=NOON), Timeout(at=NOON), Clock(at=NOON, deadline=NOON)],
)
def test_rule_17_a_war_opens_with_an_attack(move):
    assert "has not started" in refusal(war_of(), move)


def test_rule_18_nations_attack_in_turn():
    assert "turn of A" in refusal(war_of(), attack("B"))


def test_rule_19_exactly_no_hp_is_out_and_nothing_follows():
    state = played(war_of(), attack("A", 20_000))
    assert state.winners == ["A"]
    assert refusal(state, Peace(at=NOON)) == "The war is over."


def test_a_move_cannot_be_dated_before_the_last():
    assert "earlier" in refusal(played(war_of(), attack("A")), attack("B", at=after(0, -1)))


def test_rule_20_exactly_72_hours_is_in_time():
    state = war_of(started_at=NOON)
    assert played(state, attack("A", at=after(72))).turn == "B"
    assert "still has time" in refusal(state, Timeout(at=after(72)))
    assert "run out" in refusal(state, attack("A", at=after(72, 1)))


def test_rule_20_the_next_clock_starts_at_the_timeout():
    state = played(free_for_all(), Timeout(at=after(100)))
    assert (state.turn, state.deadline, state.army("A").hp) == ("B", after(172), 20)


def test_rule_20_a_clock_move_revives_a_turn_that_ran_out():
    state = played(war_of(started_at=NOON), Clock(at=after(80), deadline=after(90)))
    assert played(state, attack("A", at=after(90))).turn == "B"
    assert played(state, Timeout(at=after(91))).winners == ["B"]


def test_rule_21_surrender_off_turn_leaves_the_clock_alone():
    state = played(free_for_all(), Surrender(by="C", at=after(5)))
    assert (state.turn, state.deadline) == ("A", after(72))


def test_rule_21_surrender_on_turn_hands_it_over():
    state = played(free_for_all(), Surrender(by="A", at=after(5)))
    assert (state.turn, state.deadline) == ("B", after(77))


def test_rule_21_peace_has_no_winner_even_with_a_nation_fallen():
    state = played(free_for_all(), attack("A", 40_000, target="C"), Peace(at=NOON))
    assert (state.over, state.winners) == (True, [])


def test_rule_21_peace_is_imposed_only_after_three_full_harmless_rounds():
    impose = ImposedPeace(by="A", at=NOON)
    state = played(war_of(), attack("A"), *[attack("B", 0), attack("A", 0)] * 2, attack("B", 0))
    assert "3 full rounds" in refusal(state, impose)
    assert played(state, attack("A", 0), impose).over


def test_rule_23_sides_alternate_as_far_as_their_sizes_allow():
    nations = [nation(name, side) for name, side in zip("ABCXY", (1, 1, 1, 2, 2), strict=True)]
    assert "".join(each.name for each in turn_order(nations, "A")) == "AXBYC"
    assert "".join(each.name for each in turn_order(nations, "Y")) == "YAXBC"


def test_rule_23_an_attack_names_one_enemy_that_is_still_in():
    assert "must name its target" in refusal(free_for_all(), attack("A"))
    assert "not an enemy" in refusal(free_for_all(), attack("A", target="A"))
    state = played(free_for_all(), attack("A", 40_000, target="B"))
    assert "B is out" in refusal(state, attack("C", target="B"))


@pytest.mark.parametrize(
    ("level", "enemies", "win", "loss"),
    [
        (5, [4], 1, -1),
        (5, [3], 0, -1),
        (5, [3, 4], 0, -1),
        (5, [7], 1, -1),
        (5, [7, 7, 8], 1, 0),
        (0, [0], 1, 0),
    ],
)
def test_rules_25_and_26_go_by_the_unrounded_mean(level, enemies, win, loss):
    state = war_of(nation("A", 1, level), *(nation(f"E{n}", 2, e) for n, e in enumerate(enemies)))
    army = state.army("A")
    assert (on_winning(state, army).change, on_losing(state, army).change) == (win, loss)
