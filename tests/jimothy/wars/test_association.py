from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import declare, fresh, rule
from tests.jimothy import arrange
from tests.jimothy.arrange import set_level
from tests.jimothy.steps import (
    DECLINE,
    STAKES_OWED,
    WITHDRAW,
    attacks,
    declares,
    ending,
    standing,
    stat_block,
)

pytestmark = pytest.mark.usefixtures("wait", "members")


@pytest.fixture
def declaration(members, tusk_reach, grenadia_nation):
    return declare(tusk_reach, grenadia_nation)


def test_rule_12_a_member_must_acknowledge_a_members_war(tusk, grenadia):
    page = grenadia.get(declares(tusk, "Grenadia"))
    assert "Acknowledge the war" in page.moves
    assert "Both nations were in the Battle Association" in page.play(DECLINE).error


def test_rule_12_leaving_afterwards_is_no_escape(declaration, grenadia, grenadia_nation):
    grenadia.get(grenadia_nation).submit("Leave the Association")
    assert DECLINE not in grenadia.get(declaration).moves


def test_rule_12_a_member_may_decline_a_non_member(outsider, saltmarch, grenadia):
    assert DECLINE in grenadia.get(declares(outsider, "Grenadia")).moves


def test_rule_12_past_the_limit_a_member_may_decline(
    governor, declaration, outsider, saltmarch, grenadia
):
    arrange.house_rules(governor, compulsory_war_limit=1)
    outsider.get(saltmarch).submit("Join the Association")
    assert DECLINE in grenadia.get(declares(outsider, "Grenadia")).moves


@pytest.mark.parametrize(("days", "may_decline"), [(6, True), (8, False)])
def test_rule_12_an_early_rematch_may_be_declined(
    governor, declaration, tusk, grenadia, wait, days, may_decline
):
    arrange.house_rules(governor, rematch_days=7)
    arrange.accept(grenadia, declaration)
    arrange.surrender(grenadia, declaration)
    wait(days=days)
    assert (DECLINE in grenadia.get(declares(tusk, "Grenadia")).moves) == may_decline


@pytest.mark.parametrize("url", ["/", "/rules/jimothy/", "/forums/talk/", "/accounts/email/"])
def test_rule_13_every_page_shows_the_banner_with_its_clock(declaration, tusk, grenadia, url):
    assert "or forfeit" in grenadia.get(url).texts("section.banner")[0]
    assert not tusk.get(url).select("section.banner")


def test_rule_13_the_wars_own_page_shows_the_clock_that_opening_it_starts(declaration, grenadia):
    assert grenadia.get(declaration).texts(".standing .meta")[0].startswith("Time runs out")


def test_rule_13_the_forfeit_comes_72_hours_after_it_is_first_seen(
    declaration, tusk, grenadia, wait
):
    wait(days=13)
    grenadia.get("/")
    wait(hours=72)
    assert grenadia.get("/").select("section.banner")
    wait(seconds=1)
    assert not fresh(declaration).is_open
    assert ending(tusk, declaration) == "Victory for Tusk Reach"
    assert not grenadia.get("/").select("section.banner")


def test_rule_13_the_forfeit_is_at_the_levels_of_that_moment(
    declaration, grenadia, tusk_reach, wait
):
    grenadia.get("/")
    set_level(tusk_reach, 4)
    wait(hours=73)
    assert "Grenadia keeps its level" in grenadia.get(declaration)


@pytest.mark.parametrize(
    "headers", [{"HX-Request": "true"}, {"Sec-Purpose": "prefetch"}, {"Sec-Fetch-Dest": "image"}]
)
def test_rule_13_a_background_request_does_not_count_as_seeing_it(declaration, grenadia, headers):
    grenadia.get("/", **headers)
    grenadia.get(declaration, **headers)
    assert fresh(declaration).seen_at is None


def test_rule_13_a_page_that_the_service_worker_fetches_counts_as_seeing_it(declaration, grenadia):
    grenadia.get("/", **{"Sec-Fetch-Dest": "empty", "Accept": "*/*"})
    assert fresh(declaration).seen_at is None
    grenadia.get("/", **{"Sec-Fetch-Dest": "empty", "Accept": "text/html,*/*"})
    assert fresh(declaration).seen_at


def test_rule_13_unseen_it_lapses_with_no_loss(declaration, tusk, grenadia_nation, wait):
    wait(days=15)
    assert "lapsed" in standing(tusk, declaration)
    assert stat_block(tusk, grenadia_nation) == (1, 20, 0)


def test_rule_13_a_longer_turn_puts_the_forfeit_off(declaration, governor, grenadia, wait):
    grenadia.get("/")
    arrange.house_rules(governor, turn_hours=100)
    wait(hours=73)
    assert fresh(declaration).is_open
    wait(hours=28)
    assert ending(grenadia, declaration) == "Victory for Tusk Reach"


def test_rule_14_a_member_may_leave_and_rejoin(grenadia, grenadia_nation):
    page = grenadia.get(grenadia_nation).submit("Leave the Association")
    assert "Battle Association: no" in page
    assert "Battle Association: yes" in page.submit("Join the Association")


def test_rule_14_a_suspension_ends_by_itself(tusk, grenadia, grenadia_nation, wait):
    until = timezone.localdate() + timedelta(days=3)
    grenadia.get(grenadia_nation).follow("Suspend until").submit("Suspend", until=str(until))
    grenadia.play(declares(tusk, "Grenadia"), DECLINE)
    wait(days=3)
    assert DECLINE not in grenadia.get(declares(tusk, "Grenadia")).moves


def test_rule_15_a_member_who_must_fight_may_refuse_the_stakes(tusk, grenadia):
    war = declares(tusk, "Grenadia", stakes="Your flag.")
    grenadia.play(war, "Fight, but refuse the stakes")
    attacks(tusk, war, 20_000)
    assert STAKES_OWED not in tusk.get(war)


def test_rule_16_a_member_may_decline_first_to_strike(tusk, grenadia):
    assert DECLINE in grenadia.get(declares(tusk, "Grenadia", first_to_strike=True)).moves


def test_rule_20_the_first_turn_has_a_clock_once_acknowledged(declaration, tusk, grenadia, wait):
    grenadia.play(declaration, "Acknowledge the war")
    assert WITHDRAW not in tusk.get(declaration).moves
    wait(hours=72, seconds=1)
    assert ending(tusk, declaration) == "Victory for Grenadia"


def test_rule_23_a_member_may_decline_a_war_of_three(tusk, grenadia, outsider, saltmarch):
    outsider.get(saltmarch).submit("Join the Association")
    assert DECLINE in grenadia.get(declares(tusk, "Grenadia, Saltmarch")).moves


def test_rule_13_the_banner_is_down_while_a_lock_has_stopped_the_clock(
    declaration, grenadia, officer
):
    grenadia.get("/")
    rule(officer, declaration, "Lock")
    assert not grenadia.get("/").select(".banner")
    rule(officer, declaration, "Lock")
    assert "Acknowledge it by" in grenadia.get("/").texts(".banner")[0]


def test_rule_13_new_house_rules_never_shorten_a_running_clock(
    declaration, tusk, grenadia, governor, wait
):
    grenadia.get("/")
    arrange.house_rules(governor, turn_hours=1)
    tusk.play(declaration, "Propose stakes", stakes="A cake.")
    wait(hours=71)
    assert fresh(declaration).is_open
    wait(hours=2)
    assert fresh(declaration).summary == "Victory for Tusk Reach"


@pytest.mark.parametrize("url", ["/gank/", "/forums/gank/", "/rules/gank/"])
def test_ganks_pages_have_no_banner_and_start_no_clock(declaration, grenadia, url):
    assert not grenadia.get(url).select("section.banner")
    assert fresh(declaration).seen_at is None
