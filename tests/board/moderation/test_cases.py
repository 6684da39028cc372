import pytest

from board.models import Case, Fight, Post, Ruling
from jimothy.models import Nation
from tests.factories import NationFactory, declare, fresh, preview_ruling, rule


def last_post(surfer, fight, selector=".turn"):
    return surfer.get(surfer.get(fight).select(f"{selector} .more")[-1].get("href"))


def appeal(surfer, fight):
    return last_post(surfer, fight, ".ruling").follow("Appeal").submit("Appeal", text="Unfair.")


def test_a_report_is_private_and_hiding_leaves_the_move(won_war, outsider, officer, visitor):
    last_post(outsider, won_war).follow("Report").submit("Report it", text="Rude.")
    page = officer.get("/admin/").follow("Report by outsider").follow("Hide the post")
    assert "Nothing waits on you" in page.submit("Preview", reason="Rude.").submit("Confirm")
    page = visitor.get(won_war)
    assert page.texts(".turn .prose") == ["Fire!", "Fire!"]
    assert "Victory for Tusk Reach" in page.slips[-2]
    assert "Fire!" not in last_post(visitor, won_war).html
    assert "outsider" not in page.html + visitor.get("/rulings/").html
    rule(officer, Post.objects.get(hidden=True), "Hide or restore")
    assert len(visitor.get(won_war).select(".turn .prose")) == 3


def test_a_dismissed_report_leaves_no_trace(won_war, outsider, officer):
    last_post(outsider, won_war).follow("Report").submit("Report it", text="Dull.")
    officer.get(f"/admin/board/case/{Case.objects.get().pk}/change/").confirm("Close the report")
    assert (Case.objects.get().is_open, Ruling.objects.count()) == (False, 0)


@pytest.mark.parametrize(("verdict", "level"), [("Overturn", 2), ("Let the ruling stand", 1)])
def test_rule_29_an_appeal_goes_once_to_the_governor(
    won_war, tusk, officer, governor, replayed, verdict, level
):
    rule(officer, won_war, "Undo")
    appeal(tusk, won_war)
    ruling, case = Ruling.objects.get(), Case.objects.get()
    assert "only once" in tusk.get(f"/rulings/{ruling.pk}/appeal/")
    assert "Appeal by" not in officer.get("/admin/")
    assert officer.get(f"/admin/board/case/{case.pk}/do/overturn/").status == 404

    rule(governor, case, verdict)

    assert Nation.objects.get(name="Tusk Reach").level == level
    assert replayed(won_war)["over"] == (level == 2)
    assert "word is final" in tusk.get(f"/rulings/{Ruling.objects.first().pk}/appeal/")
    assert "only the governor can rule again" in preview_ruling(officer, won_war, "Void").error


def test_an_officer_may_rule_on_what_happens_after_the_governor_has(
    war, tusk, grenadia, officer, governor
):
    tusk.play(war, "Attack")
    rule(governor, war, "Correct HP", name="Grenadia", health=15)
    assert "governor has ruled" in preview_ruling(officer, war, "Undo").error
    grenadia.play(war, "Attack")
    rule(officer, war, "Undo")
    assert fresh(war).summary == "Grenadia to attack"


def test_rule_29_only_the_governor_rules_on_their_own_war(officer, governor, visitor):
    war = declare(NationFactory(owner=officer.user), NationFactory(owner=governor.user))
    assert "a part in this" in preview_ruling(officer, war, "Void").error
    rule(governor, war, "Void")
    assert "Ruling by the Governor, who is in this fight" in visitor.get(war)


def test_an_outsider_cannot_appeal(won_war, officer, outsider):
    rule(officer, won_war, "Undo")
    outsider.post(f"/rulings/{Ruling.objects.get().pk}/appeal/", {"text": "Boo."})
    assert not Case.objects.exists()


def test_a_thread_is_pinned_and_moved(war, encounter, officer, visitor):
    rule(officer, war, "Move", forum=encounter.thread.forum_id)
    rule(officer, war, "Pin")
    rule(officer, encounter, "Extend the clock")
    assert visitor.get("/forums/gank/").texts(".listing > li > a") == [str(war), str(encounter)]


def dispute(surfer, fight, place):
    link = surfer.get(fight).select(".turn .more")[place].get("href")
    surfer.get(link).follow("Dispute").submit("Dispute", text="Too big.")
    return Case.objects.latest("pk")


def test_overturning_a_turn_that_was_let_stand_undoes_it(won_war, grenadia, officer, governor):
    rule(officer, dispute(grenadia, won_war, -1), "Let the turn stand")
    appeal(grenadia, won_war)
    rule(governor, Case.objects.get(is_open=True), "Overturn")
    assert fresh(won_war).summary == "Tusk Reach to attack"


def test_overturning_a_lock_starts_the_clock_again(war, tusk, officer, governor):
    tusk.play(war, "Attack")
    rule(officer, war, "Lock")
    appeal(tusk, war)
    page = governor.get("/admin/").follow("Appeal by tusk")
    assert "The thread is locked" in page.follow("Read it in its thread")
    rule(governor, Case.objects.get(), "Overturn")
    assert fresh(war).deadline
    assert not fresh(war).thread.locked


def test_the_governor_is_told_when_overturning_puts_nothing_back(
    tusk, tusk_reach, officer, governor
):
    rule(officer, tusk_reach, "Correct the level", level=3)
    Ruling.objects.update(reversal={})  # as the first release stored it
    tusk.get("/rulings/").follow("Appeal").submit("Appeal", text="Unfair.")
    assert "kept no record" in preview_ruling(governor, Case.objects.get(), "Overturn")


def test_an_undo_closes_the_disputes_of_the_turns_that_it_takes(won_war, tusk, grenadia, officer):
    dispute(grenadia, won_war, -1)
    rule(officer, dispute(tusk, won_war, -2), "Undo the turn")
    assert "Nothing waits on you" in officer.get("/admin/")


def test_a_row_offers_only_the_buttons_that_apply(governor, officer, tusk, tusk_reach):
    def buttons(path, row):
        return governor.get(f"/admin/{path}/{row.pk}/change/").texts(".tools button")

    assert buttons("jimothy/region", tusk_reach.region) == []
    assert buttons("accounts/user", tusk.user)[:-1] == ["Appoint as officer"]
    assert buttons("accounts/user", officer.user)[:-1] == ["Dismiss as officer"]


def test_overturning_an_old_lock_leaves_a_later_one(war, tusk, officer, governor):
    rule(officer, war, "Lock")
    appeal(tusk, war)
    for moderator in (officer, governor):
        rule(moderator, war, "Lock or unlock")
    assert (
        "Overturn that one first" in preview_ruling(governor, Case.objects.get(), "Overturn").error
    )
    rule(governor, Case.objects.get(), "Overturn", in_words_only=True)
    assert fresh(war).thread.locked


@pytest.mark.parametrize("fighter", ["tusk_reach", "brine"])
def test_the_practice_opponent_answers_again_after_an_undo(request, tusk, officer, fighter):
    tusk.get(request.getfixturevalue(fighter)).submit("Practise now")
    fight = Fight.objects.get()
    tusk.play(fight, "Attack")
    rule(officer, fight, "Undo")
    assert "Attack" in tusk.get(fight).moves


def test_only_the_governor_reads_an_appeal_and_the_thread_shows_that_there_is_one(
    won_war, tusk, officer, governor, visitor
):
    rule(officer, won_war, "Undo")
    posts = len(visitor.get(won_war).select(".post"))
    appeal(tusk, won_war)
    page, case = visitor.get(won_war), Case.objects.get()
    assert (page.texts(".official .badge"), len(page.select(".post"))) == (["Under appeal"], posts)
    places = won_war, "/admin/board/case/", f"/admin/board/case/{case.pk}/change/"
    assert ["Unfair." in governor.get(each) for each in places] == [False, True, True]
    assert ["Unfair." in officer.get(each) for each in places] == [False] * 3

    rule(governor, case, "Let the ruling stand")
    assert visitor.get(won_war).texts(".official .badge") == ["Upheld on appeal"]
