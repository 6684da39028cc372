from dataclasses import replace

from hypothesis import HealthCheck, given, settings

from board.models import Ruling
from board.moderation import overturning
from jimothy.laboratory import adopt_rules
from jimothy.models import HouseRulesVersion
from jimothy.rules.house_rules import HouseRules
from tests.board.steps import notifications
from tests.factories import declare, preview_ruling, rule
from tests.jimothy import arrange
from tests.jimothy.laboratory.steps import ADOPT, LABORATORY, tries
from tests.jimothy.laboratory.strategies import HOUSE_RULES
from tests.jimothy.steps import attacks, changes_rules


def in_force():
    return HouseRulesVersion.in_force().figures


def adopts(governor, **figures):
    rules = replace(in_force(), **figures)
    return adopt_rules.adopt(governor=governor.user, rules=rules, reason="Wars drag on.")


def test_adopting_is_a_public_ruling_and_a_new_version(governor, visitor):
    changes_rules(governor, rematch_days=9)
    trial = tries(governor, damage_divisor="500", special_multiplier="2")
    trial.confirm(ADOPT, reason="Wars drag on.")
    version = HouseRulesVersion.in_force()
    assert version.figures == HouseRules(damage_divisor=500, special_multiplier=2)
    assert (version.number, version.open_to_all, version.rematch_days) == (3, True, 9)
    for url in ("/rulings/", "/rules/jimothy/"):
        page = visitor.get(url)
        assert "damage divisor 500 (was 1,000) and special multiplier 2" in page
        assert "Wars drag on." in page


def test_a_running_war_keeps_its_rules(governor, war, tusk, grenadia):
    arrange.attack(tusk, war, 5000)
    adopts(governor, damage_divisor=500)
    assert attacks(grenadia, war, 5000).slips[-1].split()[1] == "5"


def news_of_rules(player):
    return [it for it in notifications(player) if "house rules" in it]


def test_only_players_of_proposed_wars_are_told_of_new_figures(
    governor, war, tusk, grenadia, outsider, tusk_reach, saltmarch
):
    arrange.attack(tusk, war, 5000)
    declare(tusk_reach, saltmarch)
    rule(governor, adopts(governor, damage_divisor=500), "Overturn")
    changes_rules(governor, rematch_days=9)
    changes_rules(governor, turn_hours=48)
    form, overturn, adoption = news_of_rules(outsider)
    assert "48 (was 72). Any war of yours that has not started" in form
    assert "divisor 1,000 (was 500)" in overturn
    assert "divisor 500 (was 1,000)" in adoption
    assert (len(news_of_rules(tusk)), news_of_rules(grenadia)) == (3, [])


def test_adopting_is_offered_by_the_summary_and_says_where_its_undo_is(governor):
    trial = tries(governor, damage_cap="5")
    assert trial.texts("#in-brief + form .primary") == [ADOPT]
    asked = trial.submit(ADOPT, reason="Why not.")
    done = asked.submit("Confirm")
    for page in (trial, trial.submit(ADOPT), asked, done):
        assert "To undo it, choose “Moderate this ruling”" in page
    assert done.follow("Moderate this ruling").follow("Overturn").status == 200


def test_only_the_governor_adopts(officer):
    assert ADOPT not in tries(officer, damage_cap="5")
    assert officer.post(f"{LABORATORY}adopt/?damage_cap=5", {"reason": "Mine."}).status == 403


def test_it_needs_a_reason(governor):
    assert "required" in tries(governor, damage_cap="5").submit(ADOPT).error


def test_a_second_adoption_of_one_trial_is_refused(governor):
    other_tab = tries(governor, damage_cap="5")
    adopts(governor, damage_cap=5)
    assert "already the house rules" in other_tab.submit(ADOPT, reason="Again.").error
    assert "are the house rules in force" in governor.get(other_tab.url)


def test_a_change_made_meanwhile_is_shown_before_it_is_replaced(governor):
    asked = tries(governor, damage_cap="5").submit(ADOPT, reason="Why not.")
    changes_rules(governor, turn_hours=48)
    page = asked.submit("Confirm")
    assert "Something has changed" in page.error
    assert page.texts("#effects th[scope=row]") == ["Damage cap", "Hours a turn"]


def test_an_overturn_is_a_new_version_and_can_itself_be_overturned(governor):
    rule(governor, adopts(governor, damage_cap=5), "Overturn")
    assert (in_force(), HouseRulesVersion.objects.count()) == (HouseRules(), 3)
    rule(governor, Ruling.objects.first(), "Overturn")
    assert in_force() == HouseRules(damage_cap=5)


def test_an_overturn_keeps_what_was_changed_since(governor):
    ruling = adopts(governor, damage_cap=5, special_wait=1)
    arrange.house_rules(governor, damage_cap=7, turn_hours=48, special_wait=1)
    rule(governor, ruling, "Overturn")
    assert in_force() == HouseRules(damage_cap=7, turn_hours=48)
    assert "changed again since" in Ruling.objects.first().notes


def test_an_overturn_never_leaves_the_minimum_above_the_cap(governor):
    ruling = adopts(governor, damage_cap=90)
    arrange.house_rules(governor, damage_cap=90, minimum_damage=50)
    assert "above the cap" in preview_ruling(governor, ruling, "Overturn").error


def test_a_later_adoption_is_overturned_first(governor):
    first, _ = adopts(governor, damage_cap=5), adopts(governor, damage_cap=6)
    assert "Overturn that one first" in preview_ruling(governor, first, "Overturn").error


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(HOUSE_RULES)
def test_any_adoption_and_its_overturn_cancel_out(governor, rules):
    rules = replace(rules, turn_hours=24)
    ruling = adopt_rules.adopt(governor=governor.user, rules=rules, reason="To see.")
    assert in_force() == rules
    overturning.overturn(moderator=governor.user, ruling=ruling, reason="Seen.")
    assert in_force() == HouseRules()
