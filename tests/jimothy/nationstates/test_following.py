"""Following a region's message board, against the stand-in for NationStates."""

import time
from datetime import timedelta

import pytest

from board.fights import downtime
from board.models import Ruling
from board.time import now
from jimothy.models import BoardPost, BoardWar, MessageBoard, Nation, War
from jimothy.nationstates import client
from jimothy.services.message_boards import following
from tests.factories import declare, fresh, rule
from tests.jimothy.steps import attacks, ending, hit_points, standing

REGION = "/jimothy/regions/jimothy/"
TUSK, GRENADIA = "tusk_reach", "grenadia"
OPENING = "We hit [nation]Grenadia[/nation] for 6 damage. Current HP: 20"


def hit(damage, hp):
    return f"We deal {damage} damage. Current HP: {hp}"


def queue(officer):
    return officer.get("/admin/").texts("#queue li")


@pytest.fixture
def later(wait, api, governor, tusk_reach, grenadia_nation):
    """Lets time pass, and then gives the ticker long enough to read the board."""
    governor.get(REGION).submit("Follow the board")

    def later(**span):
        wait(**span or {"seconds": 31})
        for _ in range(4):
            following.work()
            wait(seconds=3)

    later()
    return later


@pytest.fixture
def mirrored(api, later, officer):
    """Tusk Reach has dealt 6, and it is Grenadia's turn."""
    api.post(TUSK, OPENING)
    later()
    officer.get("/admin/").follow("Tusk Reach v. Grenadia").submit("Confirm the war")
    return War.objects.get()


def test_only_the_governor_follows_a_board_and_only_with_the_link(settings, api, governor, officer):
    assert officer.post(f"{REGION}follow/").status == 403
    settings.NATIONSTATES_CONTACT = ""
    assert "not linked" in governor.post(f"{REGION}follow/").error
    following.work()
    assert api.requests == []


def test_a_confirmed_war_is_mirrored_live_with_links_back(api, later, mirrored, visitor):
    api.post("elm", "Ooh")
    reply = api.post(GRENADIA, f"[quote={TUSK};5000]{OPENING}[/quote]Cannon! {hit(9, 14)}")
    later()
    page = visitor.get(mirrored)
    assert hit_points(page) == {"Tusk Reach": 11, "Grenadia": 14}
    assert page.texts(".post .prose")[-1] == f"Cannon! {hit(9, 14)}"
    assert page.select(".slip > a")[-1].get("href").endswith(f"?postid={reply.id}#p{reply.id}")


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
    stale, page = (each.get(BoardWar.objects.get()) for each in (governor, officer))
    page.submit("Confirm the war")
    assert "nothing was confirmed" in stale.submit("Confirm the war").error
    assert fresh(tusk_reach).level == 1


def test_two_wars_among_chatter_are_kept_apart_with_no_names_given(api, later, officer):
    posts = [(TUSK, hit(6, 20)), ("ash", hit(7, 30)), ("elm", "Fight!"), ("birch", hit(2, 18))]
    posts += [(GRENADIA, hit(9, 14)), ("ash", hit(7, 28)), (TUSK, "Ow"), (TUSK, hit(6, 11))]
    for post in posts:
        api.post(*post)
    later()
    assert queue(officer) == ["Ash v. Birch", "Tusk Reach v. Grenadia"]
    pages = [officer.get(each).submit("Confirm the war") for each in BoardWar.objects.all()]
    assert [hit_points(page) for page in pages] == [
        {"Ash": 28, "Birch": 11},
        {"Tusk Reach": 11, "Grenadia": 8},
    ]
    assert Nation.objects.get(slug="ash").level == 3


def test_one_nation_in_two_wars_is_placed_by_name_or_else_asked_about(
    api, later, mirrored, officer
):
    api.post("ash", OPENING)
    later()
    officer.get("/admin/").follow("Ash v. Grenadia").submit("Confirm the war")
    api.post(GRENADIA, hit(3, 14))
    later(hours=80)
    assert [each.status for each in War.objects.all()] == ["running", "running"]
    page = officer.get("/admin/").follow("more than one of its nation’s wars")
    page.submit("It is this attack", target="Ash")
    assert hit_points(officer.get(War.objects.latest("pk"))) == {"Ash": 17, "Grenadia": 14}
    later()
    assert standing(officer, mirrored) == "Victory for Tusk Reach, provisionally"


def test_an_attack_on_nobody_goes_to_the_officers_who_name_its_target(api, later, officer):
    api.post(TUSK, hit(6, 20))
    later()
    officer.get("/admin/").follow("does not say whom").submit(
        "It is this attack", target="grenadia"
    )
    assert queue(officer) == ["Tusk Reach v. Grenadia"]


def test_a_declaration_names_the_target_and_an_officer_can_correct_the_levels(api, later, officer):
    api.post(TUSK, "We declare war on [nation]Far Isle[/nation]!")
    api.post(TUSK, hit(6, 20))
    later()
    page = officer.get("/admin/").follow("Tusk Reach v. Far Isle").follow("Correct the nations")
    page = page.submit("Save", **{"level-far_isle": "4"}).submit("Confirm the war")
    assert hit_points(page) == {"Tusk Reach": 20, "Far Isle": 29}


def test_a_dismissed_war_is_not_proposed_again(api, later, officer):
    api.post(TUSK, OPENING)
    later()
    officer.get(BoardWar.objects.get()).confirm("Dismiss it")
    later(minutes=11)
    assert queue(officer) == []


def test_a_mistake_is_posted_and_queued_and_its_player_is_told(api, later, mirrored, officer, tusk):
    api.post(TUSK, hit(6, 20))
    later()
    assert "A mistake by Tusk Reach: It is the turn of Grenadia" in tusk.get("/inbox/")
    assert hit_points(officer.get(mirrored)) == {"Tusk Reach": 20, "Grenadia": 14}
    officer.get("/admin/").follow("It is not played").submit("Leave it as it is")
    assert queue(officer) == []


def test_an_unclear_post_stops_the_clock_until_a_tap_settles_it(
    api, later, mirrored, officer, grenadia
):
    api.post(GRENADIA, hit("8 or 9", 14))
    later(hours=70)
    api.post(TUSK, hit(6, 11))
    later(hours=20)
    assert standing(grenadia, mirrored) == "Grenadia to attack"
    page = officer.get("/admin/").follow("no one figure")
    assert grenadia.post(page.url, {"settle": "attack,40,,,"}).status == 403
    page.submit("Attack for 9")
    assert hit_points(officer.get(mirrored)) == {"Tusk Reach": 11, "Grenadia": 8}


@pytest.mark.parametrize("trouble", [(429, b"<html>"), (500, b""), (200, b"<REGION><MESS"), "hang"])
def test_their_outage_never_causes_a_forfeit(monkeypatch, api, later, mirrored, visitor, trouble):
    monkeypatch.setattr(client, "PATIENCE_FOR_A_PAGE", 0.3 if trouble == "hang" else 10)
    api.reply = trouble
    later(hours=71)
    api.post(GRENADIA, hit(9, 14))
    later(hours=10)
    assert standing(visitor, mirrored) == "Grenadia to attack"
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


def test_after_our_outage_it_pages_on_from_where_it_stopped_and_keeps_the_boards_times(
    api, wait, later, mirrored, visitor
):
    downtime.beat()
    for _ in range(250):
        api.post("elm", "Chatter")
    api.post(GRENADIA, hit(9, 14))
    wait(hours=73)
    api.post(TUSK, hit(6, 11))
    api.requests.clear()
    for _ in range(3):
        following.work()
    assert (len(api.requests), standing(visitor, mirrored)) == (1, "Grenadia to attack")
    later()
    assert standing(visitor, mirrored) == "Victory for Grenadia, provisionally"
    assert "The time of Tusk Reach had run out" in visitor.get(mirrored)


def test_reading_a_page_twice_plays_each_post_once(api, later, mirrored, visitor):
    api.post(GRENADIA, hit(9, 14))
    later()
    MessageBoard.objects.update(newest_id=1)
    later(minutes=11)
    assert fresh(mirrored).moves().count() == BoardPost.objects.count() == 2


def test_an_edit_after_play_changes_nothing_and_goes_to_the_officers(api, later, mirrored, officer):
    api.board[0].text, api.board[0].edited = hit(19, 20), int(time.time())
    later(minutes=11)
    assert hit_points(page := officer.get(mirrored))["Grenadia"] == 14
    assert "19 damage" not in page
    assert "19 damage" in officer.get("/admin/").follow("edited after it was played")


@pytest.mark.parametrize("status", [1, 2, 9])
def test_a_post_that_is_taken_down_loses_its_words_and_keeps_its_attack(
    api, later, mirrored, officer, status
):
    api.board[0].status = status
    later(minutes=11)
    query = officer.get("/admin/").follow("deleted or suppressed")
    for page in (officer.get(mirrored), query, officer.get("/search/", {"q": "hit"})):
        assert "We hit" not in page
    assert hit_points(officer.get(mirrored))["Grenadia"] == 14
    api.board[0].status = 0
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


@pytest.mark.parametrize("keeps_the_link", [True, False])
def test_one_side_plays_here_and_the_others_clock_starts_with_the_copy(
    api, later, mirrored, grenadia, officer, keeps_the_link
):
    copy = attacks(grenadia, mirrored, 9000).select("#copy-attack")[0].text
    assert "Copy your attack" in grenadia.get("/inbox/")
    later(hours=100)
    assert standing(officer, mirrored) == "Tusk Reach to attack"
    assert "held past their deadline" in officer.get("/admin/")
    api.post(GRENADIA, copy if keeps_the_link else copy.rpartition("\n")[0])
    later()
    assert "Copy your attack" not in grenadia.get("/inbox/")
    later(hours=71)
    api.post(TUSK, hit(6, 11))
    later()
    assert (hit_points(officer.get(mirrored)), queue(officer)) == (
        {"Tusk Reach": 11, "Grenadia": 8},
        [],
    )


def test_the_other_side_can_answer_here_however_long_the_copy_takes(
    later, mirrored, grenadia, tusk
):
    attacks(grenadia, mirrored, 9000)
    later(hours=100)
    assert hit_points(attacks(tusk, mirrored, 1000))["Grenadia"] == 13


def test_whoever_plays_here_gets_a_full_clock_after_an_outage(api, later, mirrored, grenadia):
    api.post(GRENADIA, attacks(grenadia, mirrored, 9000).select("#copy-attack")[0].text)
    api.reply = (500, b"")
    api.post(TUSK, hit(6, 11))
    later(hours=100)
    api.reply = None
    later(minutes=2)
    assert fresh(mirrored).deadline > now() + timedelta(hours=71)


def test_copies_of_a_war_that_is_fought_here_propose_nothing(
    api, later, tusk, grenadia, tusk_reach, grenadia_nation, officer
):
    war = declare(tusk_reach, grenadia_nation)
    grenadia.play(war, "Accept the war")
    page = attacks(tusk, war, 6000).follow("Copy for the regional message board")
    api.post(TUSK, page.select("#copy-turn")[0].text)
    api.post(GRENADIA, f"[nation]Tusk Reach[/nation]! {hit(9, 14)}")
    later()
    assert queue(officer) == []


def test_a_mirrored_war_cannot_be_counted_again_from_a_paste(api, later, mirrored, officer):
    api.post(GRENADIA, hit(20, 14))
    later()
    fields = {"one_side": "Tusk Reach", "other_side": "Grenadia", "count": "1"}
    page = officer.post("/jimothy/audit/", fields | {"posts": api.messages({}).decode()})
    assert "already been counted" in page.error


def test_a_moderator_can_rule_on_a_war_that_is_held_past_its_deadline(later, mirrored, governor):
    governor.get(REGION).submit("Stop following the board")
    later(hours=100)
    rule(governor, mirrored.thread, "draw")
    assert ending(governor, mirrored) == "Ended in peace"


def test_a_war_that_nobody_confirms_lapses(api, later):
    api.post(TUSK, OPENING)
    later()
    later(days=15)
    assert not BoardWar.objects.exists()


def copy_of_an_attack(player, war):
    return attacks(player, war, 9000).select("#copy-attack")[0].text


def test_whoever_plays_here_gets_our_own_outage_back_before_any_forfeit(
    api, wait, later, mirrored, grenadia
):
    api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored))
    api.post(TUSK, hit(6, 11))
    later()
    downtime.beat()
    later(hours=100)
    assert standing(grenadia, mirrored) == "Grenadia to attack"


def test_the_enemys_second_post_does_not_cost_them_that_full_clock(api, later, mirrored, grenadia):
    api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored))
    api.reply = (500, b"")
    api.post(TUSK, hit(6, 11))
    api.post(TUSK, hit(6, 11))
    later(hours=100)
    api.reply = None
    later(minutes=2)
    assert standing(grenadia, mirrored) == "Grenadia to attack"


def test_an_attack_that_quotes_its_own_earlier_copy_is_played(api, later, mirrored, grenadia):
    api.post(GRENADIA, copy := copy_of_an_attack(grenadia, mirrored))
    api.post(TUSK, hit(6, 11))
    api.post(GRENADIA, f"[quote={GRENADIA};5007]{copy}[/quote]Again! {hit(9, 8)}")
    later()
    assert hit_points(grenadia.get(mirrored))["Tusk Reach"] == 2


def test_a_copy_is_known_behind_an_unclear_post(api, later, mirrored, grenadia):
    copy = copy_of_an_attack(grenadia, mirrored)
    api.post(GRENADIA, hit("8 or 9", 14))
    api.post(GRENADIA, copy)
    later()
    inbox = grenadia.get("/inbox/")
    assert ("Copy your attack" in inbox, "A mistake" in inbox) == (False, False)


def test_a_copy_that_is_edited_is_not_a_second_attack(api, later, mirrored, grenadia):
    copy = api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored).rpartition("\n")[0])
    api.post(TUSK, hit(6, 11))
    later()
    copy.text, copy.edited = f"Boom! {copy.text}", int(time.time())
    later(minutes=11)
    assert hit_points(grenadia.get(mirrored))["Tusk Reach"] == 11


def test_a_surrender_is_played_while_a_copy_is_long_awaited(
    api, later, mirrored, grenadia, officer
):
    copy_of_an_attack(grenadia, mirrored)
    later(hours=100)
    api.post(TUSK, "We give up.")
    later()
    officer.get(BoardPost.objects.last()).submit("A surrender")
    assert standing(officer, mirrored) == "Victory for Grenadia, provisionally"


def test_an_attack_that_tags_only_a_third_nation_and_gives_no_hp_is_asked_about(
    api, later, mirrored, officer
):
    api.post(GRENADIA, "We hit [nation]Ash[/nation] for 9 damage.")
    later()
    assert hit_points(officer.get(mirrored))["Tusk Reach"] == 20
    officer.get("/admin/").follow("outside this war").submit("It is this attack", target="Ash")
    assert queue(officer) == ["Grenadia v. Ash"]


def test_the_officers_are_told_of_a_result_once(api, later, mirrored, officer):
    later(hours=73)
    later()
    assert officer.user.notices.filter(text__contains="has a result to confirm").count() == 1


def test_the_threads_link_to_its_posts_works_for_a_bystander(later, mirrored, outsider):
    later(hours=73)
    page = outsider.get(mirrored).follow("Its posts there")
    assert (page.status, page.select("main button")) == (200, [])
    seen = page.select("[name=seen]")[0].value
    assert outsider.post(page.url, {"seen": seen}).status == 403
