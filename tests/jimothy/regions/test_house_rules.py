import pytest

from jimothy.models import HouseRulesVersion
from tests.jimothy.steps import NEW_HOUSE_RULES, attacks, changes_rules, ending

RULEBOOK = "/rules/jimothy/"


@pytest.mark.parametrize(("covers", "amount"), [("attack", 44), ("base", 124), ("total", 40)])
def test_rule_9_the_calculator_follows_the_cap_in_force(governor, visitor, covers, amount):
    changes_rules(governor, cap_applies_to=covers)
    page = visitor.get(RULEBOOK)
    page = page.submit("Work it out", defense_forces="50,000", modifier="4", blow="special")
    assert page.texts("#answer .headline") == [f"{amount} damage"]


def test_rule_30_a_started_war_keeps_its_house_rules(war, governor, tusk, grenadia):
    changes_rules(governor, damage_divisor=2000)
    attacks(tusk, war, 10_000)
    changes_rules(governor, damage_divisor=100)
    attacks(grenadia, war, 10_000)
    page = attacks(tusk, war, 30_000)
    assert [slip.split()[1] for slip in page.slips[-3:]] == ["5", "5", "15"]
    assert ending(tusk, war) == "Victory for Tusk Reach"


def test_rule_30_every_version_is_shown_and_builds_on_the_last(governor, visitor):
    changes_rules(governor, damage_cap=25, note="Shorter blows.")
    changes_rules(governor, turn_hours=48, note="Shorter turns.")
    page = visitor.get(RULEBOOK)
    assert page.texts("#house-rules + ul b") == ["Version 3", "Version 2", "Version 1"]
    assert "up to a cap of 25" in page
    assert "more than 48 hours" in page


def test_rule_30_only_the_governor_changes_them(officer, outsider):
    figures = {"note": "Mine.", "damage_cap": 1}
    assert officer.post(NEW_HOUSE_RULES, figures).status == 403
    assert "/login/" in outsider.post(NEW_HOUSE_RULES, figures).url
    assert HouseRulesVersion.objects.count() == 1


@pytest.mark.parametrize("route", ["change", "delete"])
def test_rule_30_a_version_is_kept_as_it_was(governor, route):
    url = f"/admin/jimothy/houserulesversion/{HouseRulesVersion.in_force().pk}/{route}/"
    assert governor.post(url, {"post": "yes"}).status == 403


@pytest.mark.parametrize("figure", ["damage_divisor", "damage_cap", "turn_hours"])
def test_a_house_rule_of_zero_is_refused(governor, figure):
    page = governor.get(NEW_HOUSE_RULES).submit("Save", note="None.", **{figure: "0"})
    assert "greater than or equal to 1" in page.error
