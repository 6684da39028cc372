"""Following a region's RMB, against the stub of NationStates."""

import pytest

from board.fights import outages
from jimothy.models import Rmb, RmbPost
from jimothy.nationstates import client
from jimothy.rmb import following
from tests.factories import fresh, rule
from tests.jimothy.rmb.steps import GRENADIA, OPENING, REGION, TUSK, hit
from tests.jimothy.steps import ending, hit_points, standing

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")


def test_only_the_governor_follows_an_rmb_and_only_on_a_linked_site(
    settings, api, governor, officer
):
    assert officer.post(f"{REGION}follow/").status == 403
    settings.NATIONSTATES_CONTACT = ""
    assert "not linked" in governor.post(f"{REGION}follow/").error
    following.work()
    assert api.requests == []
    settings.NATIONSTATES_CONTACT = "operator@example.test"
    governor.get(REGION).submit("Follow the board")
    following.work()
    assert len(api.requests) == 1


def test_a_confirmed_war_is_mirrored_live_with_links_back(api, later, mirrored, visitor):
    api.post("elm", "Ooh")
    reply = api.post(GRENADIA, f"[quote={TUSK};5000]{OPENING}[/quote]Cannon! {hit(9, 14)}")
    later()
    page = visitor.get(mirrored)
    assert hit_points(page) == {"Tusk Reach": 11, "Grenadia": 14}
    assert page.texts(".post .prose")[-1] == f"Cannon! {hit(9, 14)}"
    assert page.select(".slip > a")[-1].get("href").endswith(f"?postid={reply.id}#p{reply.id}")


def test_their_outage_never_causes_a_forfeit(monkeypatch, api, later, mirrored, visitor):
    api.reply = (429, b"<html>")
    later(hours=71)
    api.post(GRENADIA, hit(9, 14))
    for trouble in ((429, b"<html>"), (500, b""), (200, b"<REGION><MESS"), "hang"):
        api.reply = trouble
        Rmb.objects.update(trouble="")
        with monkeypatch.context() as patch:
            patch.setattr(client, "RMB_TIMEOUT", 0.1 if trouble == "hang" else 10)
            later(hours=10)
        assert fresh(mirrored).summary == "Grenadia to attack"
        assert "The last try failed" in visitor.get(REGION)
    api.reply = None
    later(minutes=2)
    assert standing(visitor, mirrored) == "Tusk Reach to attack"


def test_it_obeys_retry_after(api, later):
    api.reply, api.headers = (429, b""), {"Retry-After": "900"}
    later()
    asked = len(api.requests)
    later(minutes=10)
    assert len(api.requests) == asked
    later(minutes=6)
    assert len(api.requests) == asked + 1


def test_after_our_outage_it_pages_on_from_where_it_stopped_and_keeps_the_posts_times(
    monkeypatch, api, wait, later, mirrored, visitor, officer
):
    monkeypatch.setattr(client, "POSTS_A_PAGE", 10)
    outages.beat()
    for _ in range(25):
        api.post("elm", "Chatter")
    api.post(GRENADIA, hit(9, 14))
    wait(hours=73)
    api.post(TUSK, hit(6, 11))
    api.requests.clear()
    for _ in range(3):
        following.work()
    assert (len(api.requests), standing(visitor, mirrored)) == (1, "Grenadia to attack")
    later()
    officer.get("/inbox/").follow("A forfeit in").submit("None is a move")
    assert standing(visitor, mirrored) == "Victory for Grenadia, provisionally"
    assert "The time of Tusk Reach had run out" in visitor.get(mirrored)


def test_reading_a_page_twice_plays_each_post_once(api, later, mirrored, visitor):
    api.post(GRENADIA, hit(9, 14))
    later()
    Rmb.objects.update(newest_id=1)
    later(minutes=11)
    assert fresh(mirrored).moves().count() == RmbPost.objects.count() == 2


def test_a_moderator_can_rule_on_a_war_that_is_held_past_its_deadline(later, mirrored, governor):
    governor.get(REGION).submit("Stop following the board")
    later(hours=100)
    rule(governor, mirrored.thread, "draw")
    assert ending(governor, mirrored) == "Ended in peace"


def test_a_nation_that_surrenders_after_its_attack_loses(api, later, mirrored, visitor):
    api.post(TUSK, "I surrender")
    later(hours=80)
    assert standing(visitor, mirrored) == "Victory for Grenadia, provisionally"


def test_peace_is_offered_on_the_rmb_and_accepted_here(api, later, mirrored, grenadia):
    api.post(TUSK, "We offer peace.")
    later()
    assert "offer of peace" in grenadia.get("/inbox/")
    grenadia.play(mirrored, "peace")
    assert ending(grenadia, mirrored) == "Ended in peace"


def test_an_answer_is_asked_about_once_the_offer_has_been_read(api, later, mirrored, officer):
    api.post(TUSK, "Truce?")
    api.post(GRENADIA, "Sure")
    later()
    for doubt in ("about peace", "may answer the offer"):
        officer.get("/admin/").follow(doubt).submit("An offer of peace")
    assert ending(officer, mirrored) == "Ended in peace"


def test_a_forfeit_waits_until_an_officer_has_read_every_later_post(
    api, later, mirrored, officer, tusk, outsider
):
    api.post(TUSK, "My army goes home.")
    later(hours=80)
    assert standing(tusk, mirrored) == "Grenadia to attack"
    assert "Forfeits that wait" in officer.get("/admin/")
    page = officer.get("/inbox/").follow("A forfeit in")
    assert ["goes home" in it.get(page.url) for it in (officer, tusk, outsider)] == [1, 1, 0]
    assert (
        tusk.post(page.url, {"no_move": page.select("[name=no_move]")[0].get("value")}).status
        == 403
    )
    api.post(GRENADIA, "Anybody there")
    later()
    assert "no forfeit was given" in page.submit("None is a move").error
    officer.get(page.url).follow("Read it another way").submit("A surrender")
    assert standing(tusk, mirrored) == "Victory for Grenadia, provisionally"
    assert "Forfeits that wait" not in officer.get("/admin/")
