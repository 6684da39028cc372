from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import fresh, rule
from tests.jimothy.steps import (
    attacks,
    changes_rules,
    declares,
    ending,
    set_level,
    standing,
    stat_block,
)

pytestmark = pytest.mark.usefixtures("wait", "members")


@pytest.fixture
def summons(tusk):
    return declares(tusk, "Grenadia")


def test_rule_12_a_member_must_acknowledge_a_members_war(summons, grenadia):
    page = grenadia.get(summons)
    assert "Acknowledge the war" in page.moves
    assert "Both nations were in the Battle Association" in page.play("Decline").error


def test_rule_12_leaving_afterwards_is_no_escape(summons, grenadia, grenadia_nation):
    grenadia.get(grenadia_nation).submit("Leave the Association")
    assert "Decline" not in grenadia.get(summons).moves


def test_rule_12_a_member_may_decline_a_non_member(outsider, saltmarch, grenadia):
    assert "Decline" in grenadia.get(declares(outsider, "Grenadia")).moves


def test_rule_12_past_the_limit_a_member_may_decline(
    governor, summons, outsider, saltmarch, grenadia
):
    changes_rules(governor, compulsory_war_limit=1)
    outsider.get(saltmarch).submit("Join the Association")
    assert "Decline" in grenadia.get(declares(outsider, "Grenadia")).moves


@pytest.mark.parametrize(("days", "may_decline"), [(6, True), (8, False)])
def test_rule_12_an_early_rematch_may_be_declined(
    governor, summons, tusk, grenadia, wait, days, may_decline
):
    changes_rules(governor, rematch_days=7)
    grenadia.play(summons, "Acknowledge the war")
    grenadia.play(summons, "Surrender")
    wait(days=days)
    assert ("Decline" in grenadia.get(declares(tusk, "Grenadia")).moves) == may_decline


@pytest.mark.parametrize("url", ["/", "/rules/jimothy/", "/forums/talk/", "/accounts/email/"])
def test_rule_13_every_page_shows_the_banner_with_its_clock(summons, tusk, grenadia, url):
    assert "or forfeit" in grenadia.get(url).texts("section.banner")[0]
    assert not tusk.get(url).select("section.banner")


def test_rule_13_the_wars_own_page_shows_the_clock_that_opening_it_starts(summons, grenadia):
    assert grenadia.get(summons).texts(".standing .meta")[0].startswith("Forfeits")


def test_rule_13_the_forfeit_comes_72_hours_after_the_first_sight(summons, tusk, grenadia, wait):
    wait(days=13)
    grenadia.get("/")
    wait(hours=72)
    assert grenadia.get("/").select("section.banner")
    wait(seconds=1)
    assert not fresh(summons).is_open
    assert ending(tusk, summons) == "Victory for Tusk Reach"
    assert not grenadia.get("/").select("section.banner")


def test_rule_13_the_forfeit_is_at_the_levels_of_that_moment(summons, grenadia, tusk_reach, wait):
    grenadia.get("/")
    set_level(tusk_reach, 4)
    wait(hours=73)
    assert "Grenadia keeps its level" in grenadia.get(summons)


@pytest.mark.parametrize(
    "headers", [{"HX-Request": "true"}, {"Sec-Purpose": "prefetch"}, {"Sec-Fetch-Dest": "image"}]
)
def test_rule_13_a_background_request_is_no_sight(summons, grenadia, headers):
    grenadia.get("/", **headers)
    grenadia.get(summons, **headers)
    assert fresh(summons).seen_at is None


def test_rule_13_a_page_that_the_service_worker_fetches_is_a_sight(summons, grenadia):
    grenadia.get("/", **{"Sec-Fetch-Dest": "empty", "Accept": "*/*"})
    assert fresh(summons).seen_at is None
    grenadia.get("/", **{"Sec-Fetch-Dest": "empty", "Accept": "text/html,*/*"})
    assert fresh(summons).seen_at


def test_rule_13_unseen_it_lapses_with_no_loss(summons, tusk, grenadia_nation, wait):
    wait(days=15)
    assert "lapsed" in standing(tusk, summons)
    assert stat_block(tusk, grenadia_nation) == (1, 20, 0)


def test_rule_13_a_longer_turn_puts_the_forfeit_off(summons, governor, grenadia, wait):
    grenadia.get("/")
    changes_rules(governor, turn_hours=100)
    wait(hours=73)
    assert fresh(summons).is_open
    wait(hours=28)
    assert ending(grenadia, summons) == "Victory for Tusk Reach"


def test_rule_14_a_member_may_leave_and_rejoin(grenadia, grenadia_nation):
    page = grenadia.get(grenadia_nation).submit("Leave the Association")
    assert "Battle Association: no" in page
    assert "Battle Association: yes" in page.submit("Join the Association")


def test_rule_14_a_suspension_ends_by_itself(tusk, grenadia, grenadia_nation, wait):
    until = timezone.localdate() + timedelta(days=3)
    grenadia.get(grenadia_nation).follow("Suspend until").submit("Suspend", until=str(until))
    grenadia.play(declares(tusk, "Grenadia"), "Decline")
    wait(days=3)
    assert "Decline" not in grenadia.get(declares(tusk, "Grenadia")).moves


def test_rule_15_a_member_who_must_fight_may_refuse_the_stakes(tusk, grenadia):
    war = declares(tusk, "Grenadia", stakes="Your flag.")
    grenadia.play(war, "Fight, but refuse the stakes")
    attacks(tusk, war, 20_000)
    assert "owed" not in tusk.get(war).text.lower()


def test_rule_16_a_member_may_decline_first_to_strike(tusk, grenadia):
    assert "Decline" in grenadia.get(declares(tusk, "Grenadia", first_to_strike=True)).moves


def test_rule_20_the_first_turn_has_a_clock_once_acknowledged(summons, tusk, grenadia, wait):
    grenadia.play(summons, "Acknowledge the war")
    assert "Withdraw" not in tusk.get(summons).moves
    wait(hours=72, seconds=1)
    assert ending(tusk, summons) == "Victory for Grenadia"


def test_rule_23_a_member_may_decline_a_war_of_three(tusk, grenadia, outsider, saltmarch):
    outsider.get(saltmarch).submit("Join the Association")
    assert "Decline" in grenadia.get(declares(tusk, "Grenadia, Saltmarch")).moves


def test_rule_13_the_banner_is_down_while_a_lock_has_stopped_the_clock(summons, grenadia, officer):
    grenadia.get("/")
    rule(officer, summons, "Lock")
    assert not grenadia.get("/").select(".banner")
    rule(officer, summons, "Lock")
    assert "Acknowledge it by" in grenadia.get("/").texts(".banner")[0]


def test_rule_13_new_house_rules_never_shorten_a_running_clock(
    summons, tusk, grenadia, governor, wait
):
    grenadia.get("/")
    changes_rules(governor, turn_hours=1)
    tusk.play(summons, "Propose stakes", stakes="A cake.")
    wait(hours=71)
    assert fresh(summons).is_open
    wait(hours=2)
    assert fresh(summons).summary == "Victory for Tusk Reach"


@pytest.mark.parametrize("url", ["/gank/", "/forums/gank/", "/rules/gank/"])
def test_ganks_pages_have_no_banner_and_start_no_clock(summons, grenadia, url):
    assert not grenadia.get(url).select("section.banner")
    assert fresh(summons).seen_at is None
