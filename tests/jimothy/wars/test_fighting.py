import pytest

from tests.factories import fresh
from tests.jimothy import arrange
from tests.jimothy.arrange import set_level
from tests.jimothy.steps import attacks, declares, ending, hit_points, standing, stat_block


@pytest.fixture
def advanced(tusk, tusk_reach):
    set_level(tusk_reach, 3)
    tusk.get(tusk_reach).submit("Switch advanced combat on")


def test_rule_4_defense_forces_count_as_they_stand_at_each_attack(war, tusk, grenadia):
    assert "3 damage" in attacks(tusk, war, "2,500.50").slips[-1]
    arrange.attack(grenadia, war, 0)
    assert tusk.get(war).select("[name$=defense_forces]")[0].value == "2,500.50"
    attacks(tusk, war, 8500)
    slip = grenadia.get(war).slips[-1]
    assert "9 damage" in slip
    assert "self-reported, and up 5,999.5 from 2,500.5" in slip


def test_rule_5_an_attack_is_capped_at_40(war, tusk):
    assert "40 damage" in attacks(tusk, war, 90_000).slips[-1]
    assert ending(tusk, war) == "Victory for Tusk Reach"


def test_rule_6_advanced_combat_deals_a_third(advanced, war, tusk):
    assert "3 damage" in attacks(tusk, war, 9400).slips[-1]


def test_rules_7_and_11_two_ordinary_attacks_charge_the_special(advanced, war, tusk, grenadia):
    for charge in range(2):
        page = tusk.get(war)
        assert f"Special {charge} of 2" in page
        assert f"needs {2 - charge} more" in page.play("Attack", special=True).error
        arrange.attack(tusk, war, 0)
        arrange.attack(grenadia, war, 0)
    assert "28 damage" in attacks(tusk, war, 9400, special=True).slips[-1]


def test_rule_8_the_modifier_is_added_after_the_minimum(war, governor, tusk, tusk_reach):
    arrange.house_rules(governor, minimum_damage=1)
    set_level(tusk_reach, 5, modifier=2)
    assert "3 damage" in attacks(tusk, war, "-12.5").slips[-1]


def test_rule_10_advanced_combat_needs_level_3(tusk, tusk_reach):
    page = tusk.post("/jimothy/nations/tusk_reach/switch/", {"to": "advanced:on"})
    assert "needs level 3" in page.error
    assert "Advanced combat: no" in page


def test_rule_10_the_switch_compares_three_turns(advanced, tusk, tusk_reach):
    page = tusk.get(tusk_reach).follow("Edit").submit("Save", defense_forces="20,000")
    assert "20 + 20 + 20 = 60 without it, and 7 + 7 + 40 = 54 with it" in page


def test_rule_10_falling_below_level_3_switches_it_off(advanced, war, tusk, tusk_reach):
    arrange.attack(tusk, war, 0)
    tusk.play(war, "Surrender")
    assert "Advanced combat: no" in tusk.get(tusk_reach)


def test_rule_18_a_post_states_the_damage_and_hp_whatever_its_text(war, tusk, grenadia):
    arrange.attack(tusk, war, 7000)
    page = grenadia.play(war, "Attack", "I deal 999 damage, and have 999 HP.")
    assert "10 damage to Tusk Reach" in page.slips[-1]
    assert "Grenadia has 13 HP" in page.slips[-1]
    assert hit_points(page) == {"Tusk Reach": 10, "Grenadia": 13}


def test_rule_18_a_move_sent_twice_is_played_once(war, tusk):
    page = tusk.get(war)
    page.play("Attack")
    again = page.with_new_token().play("Attack")
    assert (again.status, hit_points(again)["Grenadia"]) == (409, 10)


def test_rule_19_a_nation_at_no_hp_is_out(war, tusk, grenadia):
    for fighter in (tusk, grenadia, tusk):
        fighter.play(war, "Attack")
    assert ending(grenadia, war) == "Victory for Tusk Reach"
    assert grenadia.get(war).moves == ["Ask for a rematch"]


def test_rule_20_exactly_72_hours_is_in_time(wait, war, tusk, grenadia):
    wait(days=10)
    arrange.attack(tusk, war, 1000)
    wait(hours=72)
    assert "1 damage" in attacks(grenadia, war, 1000).slips[-1]


def test_rule_20_a_second_more_is_a_loss_with_nobody_looking(wait, war, tusk, grenadia_nation):
    assert attacks(tusk, war, 1000).select(".standing time")
    wait(hours=72, seconds=1)
    assert fresh(grenadia_nation).level == 0
    assert ending(tusk, war) == "Victory for Tusk Reach"


def test_rule_20_a_late_attack_cannot_beat_the_clock(wait, time_machine, war, tusk, grenadia):
    arrange.attack(tusk, war, 1000)
    page = grenadia.get(war)
    time_machine.shift(72 * 3600 + 1)
    assert page.play("Attack", defense_forces="40000").status == 409
    assert ending(tusk, war) == "Victory for Tusk Reach"


def test_rule_21_a_nation_may_surrender_off_its_turn(war, tusk):
    arrange.attack(tusk, war, 1000)
    tusk.play(war, "Surrender")
    assert ending(tusk, war) == "Victory for Grenadia"


def test_rule_21_agreed_peace_changes_no_level(war, tusk, grenadia, tusk_reach):
    arrange.attack(tusk, war, 1000)
    tusk.play(war, "Offer peace")
    grenadia.play(war, "Agree to peace")
    assert ending(tusk, war) == "Ended in peace"
    assert stat_block(tusk, tusk_reach) == (1, 20, 0)


def test_rule_21_an_offer_of_peace_ends_when_taken_back_or_attacked(war, tusk, grenadia):
    arrange.attack(tusk, war, 1000)
    tusk.play(war, "Offer peace")
    assert "Agree to peace" in grenadia.get(war).moves
    tusk.play(war, "Take back the offer")
    assert "Agree to peace" not in grenadia.get(war).moves
    tusk.play(war, "Offer peace")
    assert "Agree to peace" not in attacks(grenadia, war, 1000).moves


def test_rule_21_peace_can_be_imposed_after_three_harmless_rounds(war, tusk, grenadia):
    for fighter in [tusk, grenadia] * 2 + [tusk]:
        arrange.attack(fighter, war, 400)
    assert "Impose peace" not in grenadia.get(war).moves
    arrange.attack(grenadia, war, 400)
    grenadia.play(war, "Impose peace")
    assert ending(tusk, war) == "Ended in peace"


def test_rule_22_each_war_has_its_own_hp_and_frozen_stat_blocks(
    war, tusk, grenadia, outsider, saltmarch, tusk_reach
):
    arrange.attack(tusk, war, 1000)
    arrange.attack(grenadia, war, 5000)
    other = declares(tusk, "Saltmarch")
    assert hit_points(outsider.play(other, "Accept the war"))["Tusk Reach"] == 20
    attacks(tusk, other, 20_000)
    assert stat_block(tusk, tusk_reach) == (2, 25, 0)
    assert "15 / 20 HP" in tusk.get(war)
    assert standing(tusk, war) == "Tusk Reach to attack"


def test_rule_22_advanced_combat_is_frozen_at_the_start(advanced, war, tusk, grenadia, tusk_reach):
    attacks(tusk, war, 9000)
    tusk.get(tusk_reach).submit("Switch advanced combat off")
    arrange.attack(grenadia, war, 0)
    assert "3 damage" in attacks(tusk, war, 9000).slips[-1]
