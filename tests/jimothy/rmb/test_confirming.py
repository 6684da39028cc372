"""Confirming a followed war and its result, dismissing it, and letting it lapse."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from board.models import Ruling
from jimothy.models import RmbWar
from jimothy.rmb import confirming
from tests.factories import fresh, rule
from tests.jimothy.rmb.steps import GRENADIA, OPENING, TUSK, counts, hit, queue
from tests.jimothy.steps import standing

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")


def test_a_result_is_provisional_until_an_officer_confirms_it(
    api, later, mirrored, officer, governor, tusk_reach
):
    api.post(GRENADIA, hit(1, 14))
    api.post(TUSK, hit(14, 19))
    later()
    assert standing(officer, mirrored) == "Victory for Tusk Reach, provisionally"
    assert (fresh(tusk_reach).level, fresh(tusk_reach).wins) == (1, 0)
    officer.get(mirrored).follow("can confirm it").submit("Confirm the result")
    assert (standing(officer, mirrored), fresh(tusk_reach).level) == ("Victory for Tusk Reach", 2)
    assert queue(officer) == [
        "Tusk Reach: It states 14 damage, and Defense Forces of 10,200 give 10."
    ]
    rule(governor, Ruling.objects.latest("pk"), "Overturn")
    assert (fresh(tusk_reach).level, fresh(tusk_reach).wins) == (1, 0)
    assert "Provisional results (1)" in officer.get("/admin/")


def test_its_players_can_confirm_the_war_and_then_its_result(
    api, later, tusk, grenadia, tusk_reach
):
    api.post(TUSK, OPENING)
    later()
    for step, levels in (("war", [1, 1]), ("result", [1, 2])):
        pages = [each.get("/inbox/").follow("Tusk Reach v. Grenadia") for each in (tusk, grenadia)]
        for page, level in zip(pages, levels, strict=True):
            page.submit(f"Confirm the {step}")
            assert fresh(tusk_reach).level == level
        later(hours=73)


def test_a_page_from_before_the_war_was_confirmed_does_not_confirm_its_result(
    api, later, officer, governor, tusk_reach
):
    api.post(TUSK, OPENING.replace("6", "20"))
    later()
    stale, page = (each.get(RmbWar.objects.get()) for each in (governor, officer))
    page.submit("Confirm the war")
    assert "nothing was confirmed" in stale.submit("Confirm the war").error
    assert fresh(tusk_reach).level == 1


def test_a_dismissed_war_is_not_proposed_again(api, later, officer):
    api.post(TUSK, OPENING)
    later()
    officer.get(RmbWar.objects.get()).confirm("Dismiss it")
    later(minutes=11)
    assert queue(officer) == []


def test_a_mirrored_war_cannot_be_counted_again_from_a_paste(api, later, mirrored, officer):
    api.post(GRENADIA, hit(20, 14))
    later()
    assert "already been counted" in counts(officer, api.messages({}).decode())


def test_officers_are_told_of_a_result_once_and_a_bystander_can_only_read_its_posts(
    later, mirrored, officer, outsider
):
    later(hours=73)
    later()
    assert officer.user.notifications.filter(text__contains="has a result to confirm").count() == 1
    page = outsider.get(mirrored).follow("Its posts there")
    assert (page.status, page.select("main button")) == (200, [])
    seen = page.select("[name=seen]")[0].value
    assert outsider.post(page.url, {"seen": seen}).status == 403


def test_a_notification_of_a_war_that_was_dismissed_or_has_lapsed_says_so(
    api, later, officer, tusk
):
    api.post(TUSK, OPENING)
    api.post("ash", OPENING)
    later()
    stale = tusk.get(RmbWar.objects.first())
    officer.get(stale.url).confirm("Dismiss it")
    pages = [
        tusk.get("/inbox/").follow("seems to have a war: “Tusk"),
        stale.submit("Confirm the war"),
    ]
    later(days=15)
    assert not RmbWar.objects.exists()
    pages.append(officer.get("/inbox/").follow("seems to have a war: “Ash"))
    for page in pages:
        assert (page.status, "dismissed, or has lapsed" in page) == (200, True)


def test_a_notification_of_a_post_that_is_no_longer_kept_says_so(api, later, officer):
    api.post(TUSK, hit(6, 20))
    later()
    later(days=15)
    page = officer.get("/inbox/").follow("needs a look")
    assert (page.status, "no longer kept" in page) == (200, True)


def test_a_players_confirmation_queries_the_nations_once(api, later, tusk):
    api.post(TUSK, OPENING)
    later()
    rmb_war = RmbWar.objects.get()
    with CaptureQueriesContext(connection) as queries:
        confirming.confirm(player=tusk.user, rmb_war=rmb_war, seen=confirming.stamp(rmb_war))
    assert sum('FROM "jimothy_nation"' in each["sql"] for each in queries) == 1
