"""Followed posts that need a second look: mistaken, unclear, edited or taken down."""

import time

import pytest

from board.models import Post
from jimothy.models import RmbPost
from tests.factories import rule
from tests.jimothy.rmb.steps import GRENADIA, MISTAKE, OPENING, TUSK, hit, queue
from tests.jimothy.steps import hit_points, standing
from tests.posts import quote

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")


def test_a_mistake_is_posted_and_queued_and_its_player_is_told(api, later, mirrored, officer, tusk):
    api.post(TUSK, hit(6, 20))
    later()
    assert f"{MISTAKE} Tusk Reach: It is the turn of Grenadia" in tusk.get("/inbox/")
    assert hit_points(officer.get(mirrored)) == {"Tusk Reach": 20, "Grenadia": 14}
    officer.get("/admin/").follow("It is not played").submit("Leave it as it is")
    assert queue(officer) == []


def test_an_unclear_post_stops_the_clock_until_an_officer_settles_it(
    api, later, mirrored, officer, grenadia
):
    api.post(GRENADIA, hit("8 or 9", 14))
    later(hours=70)
    api.post(TUSK, hit(6, 11))
    later(hours=20)
    assert standing(grenadia, mirrored) == "Grenadia to attack"
    page = officer.get("/admin/").follow("may be talk")
    assert grenadia.post(page.url, {"settle": "attack,40,,,"}).status == 403
    page.submit("Attack for 9")
    assert hit_points(officer.get(mirrored)) == {"Tusk Reach": 11, "Grenadia": 8}


def test_an_edit_after_play_changes_nothing_and_goes_to_the_officers(api, later, mirrored, officer):
    api.rmb[0].text, api.rmb[0].edited = hit(19, 20), int(time.time())
    later(minutes=11)
    assert hit_points(page := officer.get(mirrored))["Grenadia"] == 14
    assert "19 damage" not in page
    assert "19 damage" in officer.get("/admin/").follow("edited after it was played")


@pytest.mark.parametrize("status", [1, 2])
def test_a_post_that_is_taken_down_loses_its_words_and_keeps_its_attack(
    api, later, mirrored, officer, status
):
    api.rmb[0].status = status
    later(minutes=11)
    thread, query = officer.get(mirrored), officer.get("/admin/").follow("deleted or suppressed")
    for page in (thread, query, officer.get("/search/", {"q": "hit"})):
        assert "We hit" not in page
    assert hit_points(thread)["Grenadia"] == 14
    api.rmb[0].status = 0
    later(minutes=11)
    assert "We hit" in officer.get(mirrored)


def test_talk_that_is_edited_into_an_attack_is_played(api, later, mirrored, visitor):
    post = api.post(GRENADIA, "Cannon!")
    later()
    post.text, post.edited = hit(9, 14), int(time.time())
    later(minutes=11)
    assert standing(visitor, mirrored) == "Tusk Reach to attack"


@pytest.mark.parametrize(("damage", "is_queued"), [(11, False), (12, True)])
def test_damage_above_its_defense_forces_is_played_and_shown_to_the_officers(
    api, later, mirrored, officer, damage, is_queued
):
    api.post(GRENADIA, hit(damage, 14))
    later()
    assert hit_points(officer.get(mirrored))["Tusk Reach"] == 20 - damage
    assert bool(queue(officer)) == is_queued


@pytest.mark.parametrize("quotation", ["[quote=tusk_reach;5000]{}[/quote]", "> {}\n"])
def test_a_suppressed_posts_words_do_not_stay_in_a_post_that_quoted_it(
    api, later, mirrored, officer, quotation
):
    api.post(GRENADIA, quotation.format(OPENING) + hit(9, 14))
    later()
    assert "We hit" in officer.get(mirrored)
    api.rmb[0].status = 1
    later(minutes=11)
    assert hit_points(officer.get(mirrored))["Tusk Reach"] == 11
    for page in (mirrored, *RmbPost.objects.all(), "/search/?q=hit"):
        assert "We hit" not in officer.get(page)


def test_words_that_a_moderator_removed_here_are_not_an_edit_and_stay_out(
    api, later, mirrored, officer, governor
):
    post = api.post(GRENADIA, f"Nincompoops! {hit(9, 14)}")
    later()
    rule(governor, mirrored, "Remove", other_words="Nincompoops")
    later(minutes=11)
    assert queue(officer) == []
    for status in (1, 0):
        post.status = status
        later(minutes=11)
    assert officer.get(mirrored).texts(".post .prose")[-1] == f"(removed 1)! {hit(9, 14)}"
    post.text, post.edited = hit(19, 14), int(time.time())
    later(minutes=11)
    assert "19 damage" in officer.get("/admin/").follow("edited after it was played")


def test_a_quotation_made_here_goes_with_a_suppressed_post(api, later, mirrored, officer):
    post = api.post(GRENADIA, f"Nincompoops! {hit(9, 14)}")
    later()
    answer = quote(officer, Post.objects.get(text__startswith="Nincompoops"), "Manners.")
    assert "Nincompoops" in answer.text
    post.status = 1
    later(minutes=11)
    assert "Nincompoops" not in officer.get(mirrored)


def test_a_post_that_is_edited_after_it_was_settled_holds_the_forfeit(
    api, later, mirrored, officer
):
    post = api.post(GRENADIA, "We deal damage. Current HP: 14")
    later()
    officer.get("/admin/").follow("no one figure").submit("Only talk")
    post.text, post.edited = hit(20, 14), int(time.time())
    later(hours=80)
    assert standing(officer, mirrored) == "Grenadia to attack"
    officer.get("/admin/").follow("edited after it was read").submit("Attack for 20")
    assert standing(officer, mirrored) == "Victory for Grenadia, provisionally"


def test_correcting_an_attack_judges_the_next_again(api, later, mirrored, officer):
    api.post(GRENADIA, hit(55, 14))
    later()
    api.post(TUSK, hit(6, 15))
    later()
    officer.get("/admin/").follow("not 55").submit("It is this attack", damage="5")
    assert hit_points(officer.get(mirrored)) == {"Tusk Reach": 15, "Grenadia": 8}


def test_an_old_post_cannot_be_played_after_later_attacks(api, later, mirrored, officer):
    api.post(GRENADIA, "ouch 6")
    later()
    stale = officer.get("/admin/").follow("no one figure")
    api.post(GRENADIA, hit(5, 14))
    api.post(TUSK, hit(6, 15))
    later()
    assert "Later attacks have been played" in stale.submit("Attack for 6").error


def test_a_surrender_that_was_a_joke_is_undone_and_the_war_goes_on(api, later, mirrored, officer):
    for post in [(GRENADIA, "I surrender!"), (GRENADIA, f"Not really. {hit(5, 14)}")]:
        api.post(*post)
        later()
    officer.get(RmbPost.objects.get(kind="surrender")).submit("Only talk")
    assert hit_points(officer.get(mirrored)) == {"Tusk Reach": 15, "Grenadia": 14}
    assert (standing(officer, mirrored), queue(officer)) == ("Tusk Reach to attack", [])
