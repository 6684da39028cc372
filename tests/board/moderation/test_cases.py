import pytest

from board.models import Case, Fight, Post, Ruling
from board.moderation import cases
from jimothy.models import Nation
from tests.board.moderation.steps import make_ruling, preview, use_tool
from tests.factories import NationFactory, declare, fresh
from tests.gank.steps import confirm, press
from tests.moves import make_move


def last_post(surfer, fight):
    return surfer.get(surfer.get(fight).select(".turn .more")[-1].get("href"))


def appeal(surfer, fight):
    ruling = Ruling.objects.filter(thread=fight.pk).first()
    press(surfer.get(f"/posts/{ruling.post_id}/").follow("Appeal"), "Appeal", text="Unfair.")


def test_a_report_is_private_and_hiding_leaves_the_move(won_war, outsider, officer, visitor):
    press(last_post(outsider, won_war).follow("Report"), "Report it", text="Rude.")
    page = officer.get("/admin/").follow("Report by outsider").follow("Hide the post")
    assert "You’re all caught up" in page.submit("Preview", reason="Rude.").submit("Confirm")
    page = visitor.get(won_war)
    assert page.texts(".turn .prose") == ["Fire!", "Fire!"]
    assert "Victory for Tusk Reach" in page.slips[-2]
    assert "Fire!" not in last_post(visitor, won_war).html
    assert "outsider" not in page.html + visitor.get("/rulings/").html
    use_tool(officer, Post.objects.get(hidden=True), "Hide or restore")
    assert len(visitor.get(won_war).select(".turn .prose")) == 3


def test_a_dismissed_report_leaves_no_trace(won_war, outsider, officer):
    press(last_post(outsider, won_war).follow("Report"), "Report it", text="Dull.")
    confirm(officer.get(f"/admin/board/case/{Case.objects.get().pk}/change/"), "Close the report")
    assert (Case.objects.get().is_open, Ruling.objects.count()) == (False, 0)


@pytest.mark.parametrize(("verdict", "level"), [("Overturn", 2), ("Let the ruling stand", 1)])
def test_rule_29_an_appeal_goes_once_to_the_governor(
    won_war, tusk, officer, governor, replayed, verdict, level
):
    use_tool(officer, won_war, "Undo")
    appeal(tusk, won_war)
    ruling, case = Ruling.objects.get(), Case.objects.get()
    assert "only once" in tusk.get(f"/rulings/{ruling.pk}/appeal/")
    assert ["Appeal by" in each.get("/admin/") for each in (governor, officer)] == [True, False]
    assert officer.get(f"/admin/board/case/{case.pk}/do/overturn/").status == 404

    use_tool(governor, case, verdict)

    assert Nation.objects.get(name="Tusk Reach").level == level
    assert replayed(won_war)["over"] == (level == 2)
    assert "word is final" in tusk.get(f"/rulings/{Ruling.objects.first().pk}/appeal/")
    assert "only the governor can rule again" in preview(officer, won_war, "Void").error


def test_an_officer_may_rule_on_what_happens_after_the_governor_has(
    war, tusk, grenadia, officer, governor
):
    make_move(tusk, war, "Attack")
    use_tool(governor, war, "Correct HP", name="Grenadia", health=15)
    assert "governor has ruled" in preview(officer, war, "Undo").error
    make_move(grenadia, war, "Attack")
    use_tool(officer, war, "Undo")
    assert fresh(war).summary == "Grenadia to attack"


def test_rule_29_only_the_governor_rules_on_their_own_war(officer, governor, visitor):
    war = declare(NationFactory(owner=officer.user), NationFactory(owner=governor.user))
    assert "a part in this" in preview(officer, war, "Void").error
    use_tool(governor, war, "Void")
    assert "Ruling by the Governor, who is in this fight" in visitor.get(war)


def test_an_outsider_cannot_appeal(won_war, officer, outsider):
    use_tool(officer, won_war, "Undo")
    outsider.post(f"/rulings/{Ruling.objects.get().pk}/appeal/", {"text": "Boo."})
    assert not Case.objects.exists()


def test_a_thread_is_pinned_and_moved(war, encounter, officer, visitor):
    use_tool(officer, war, "Move", forum=encounter.thread.forum_id)
    make_ruling(officer, war, "Pin")
    use_tool(officer, encounter, "Extend the clock")
    assert visitor.get("/forums/gank/").texts(".listing > li > a") == [str(war), str(encounter)]


def dispute(surfer, fight, place):
    turn = list(fight.moves().filter(player__isnull=False))[place]
    cases.dispute(player=surfer.user, post=turn.post, text="Too big.")
    return Case.objects.latest("pk")


def test_overturning_a_turn_that_was_let_stand_undoes_it(won_war, grenadia, officer, governor):
    use_tool(officer, dispute(grenadia, won_war, -1), "Let the turn stand")
    appeal(grenadia, won_war)
    use_tool(governor, Case.objects.get(is_open=True), "Overturn")
    assert fresh(won_war).summary == "Tusk Reach to attack"


def test_overturning_a_lock_starts_the_clock_again(war, tusk, officer, governor):
    make_move(tusk, war, "Attack")
    make_ruling(officer, war, "Lock")
    appeal(tusk, war)
    page = governor.get("/admin/").follow("Appeal by tusk")
    assert "The thread is locked" in page.follow("Read it in its thread")
    use_tool(governor, Case.objects.get(), "Overturn")
    assert fresh(war).deadline
    assert not fresh(war).thread.locked


def test_the_governor_is_told_when_overturning_puts_nothing_back(
    tusk, tusk_reach, officer, governor
):
    use_tool(officer, tusk_reach, "Correct the level", level=3)
    Ruling.objects.update(reversal={})  # as in rulings that predate snapshots
    press(tusk.get("/rulings/").follow("Appeal"), "Appeal", text="Unfair.")
    assert "kept no record" in preview(governor, Case.objects.get(), "Overturn")


def test_an_undo_closes_the_disputes_of_the_turns_that_it_takes(won_war, tusk, grenadia, officer):
    dispute(grenadia, won_war, -1)
    use_tool(officer, dispute(tusk, won_war, -2), "Undo the turn")
    assert "You’re all caught up" in officer.get("/admin/")


def test_a_row_offers_only_the_buttons_that_apply(governor, officer, tusk, tusk_reach):
    def buttons(path, row):
        return governor.get(f"/admin/{path}/{row.pk}/change/").texts(".tools button")

    assert buttons("jimothy/region", tusk_reach.region) == []
    assert buttons("accounts/user", tusk.user)[:-1] == ["Remove as a spammer", "Appoint as officer"]
    assert buttons("accounts/user", officer.user)[:-1] == ["Dismiss as officer"]


def test_overturning_an_old_lock_leaves_a_later_one(war, tusk, officer, governor):
    make_ruling(officer, war, "Lock")
    appeal(tusk, war)
    for moderator in (officer, governor):
        use_tool(moderator, war, "Lock or unlock")
    assert "Overturn that one first" in preview(governor, Case.objects.get(), "Overturn").error
    use_tool(governor, Case.objects.get(), "Overturn", in_words_only=True)
    assert fresh(war).thread.locked


@pytest.mark.parametrize("fighter", ["tusk_reach", "brine"])
def test_the_practice_opponent_answers_again_after_an_undo(request, tusk, officer, fighter):
    press(tusk.get(request.getfixturevalue(fighter)), "Practise now")
    fight = Fight.objects.get()
    make_move(tusk, fight, "Attack")
    use_tool(officer, fight, "Undo")
    assert "Attack" in tusk.get(fight).moves


def test_only_the_governor_reads_an_appeal_and_the_thread_shows_that_there_is_one(
    won_war, tusk, officer, governor, visitor
):
    use_tool(officer, won_war, "Undo")
    posts = len(visitor.get(won_war).select(".post"))
    appeal(tusk, won_war)
    page, case = visitor.get(won_war), Case.objects.get()
    assert (page.texts(".official .badge"), len(page.select(".post"))) == (["Under appeal"], posts)
    places = won_war, "/admin/board/case/", f"/admin/board/case/{case.pk}/change/"
    assert ["Unfair." in governor.get(each) for each in places] == [False, True, True]
    assert ["Unfair." in officer.get(each) for each in places] == [False] * 3

    use_tool(governor, case, "Let the ruling stand")
    assert visitor.get(won_war).texts(".official .badge") == ["Upheld on appeal"]
