"""Reporting and removing text. test_any_text_can_be_redacted tries every field."""

import re

import pytest

from board.models import Case, Post, Ruling
from board.threads import posting
from jimothy.models import Nation
from tests.board.moderation.steps import make_ruling, preview, use_tool
from tests.factories import (
    PASSWORD,
    NationFactory,
    fresh,
    make_character,
)
from tests.gank.steps import press
from tests.moves import make_move
from tests.surfer import Surfer


def remove(moderator, row, field="name", **more):
    what = f"{row._meta.model_name}.{field}:{row.pk}"
    use_tool(moderator, row, "Remove words", what=what, **more)


def test_a_name_is_reported_from_its_page_and_removed_from_the_queue(
    war, tusk_reach, grenadia, officer
):
    press(grenadia.get(tusk_reach).follow("Report"), "Report it", text="That name.")
    case = officer.get("/admin/").follow("Report by grenadia: The nation")
    assert "Name: Tusk Reach" in case
    form = case.follow("Remove words")
    page = form.submit("Preview", what=f"nation.name:{tusk_reach.pk}", reason="Unfit.")
    assert ("Tusk Reach" in page.texts("#effects")[0], fresh(tusk_reach).name) == (
        True,
        "Tusk Reach",
    )
    assert "You’re all caught up" in page.submit("Confirm")
    assert grenadia.get(war).texts("h1") == ["Unnamed 1 v. Grenadia"]


def test_a_renamed_nation_fights_on_and_gets_its_name_back(
    war, tusk, tusk_reach, grenadia, officer, governor, replayed
):
    make_move(tusk, war, "Attack")
    remove(officer, tusk_reach, new_name="Ivory Coastline")
    assert tusk.get("/jimothy/nations/ivory_coastline/").status == 200
    make_move(grenadia, war, "Attack")
    press(tusk.get(fresh(tusk_reach)).follow("Appeal"), "Appeal", text="It is a fine name.")
    use_tool(governor, Case.objects.get(), "Overturn")
    again = preview(officer, tusk_reach, "Remove words", what=f"nation.name:{tusk_reach.pk}")
    assert "governor has ruled" in again.error
    assert "10 damage to Tusk Reach" in tusk.play(war, "Attack")
    assert (fresh(tusk_reach).slug, replayed(war)["over"]) == ("tusk_reach", True)


def test_a_removed_name_cannot_be_taken_again(tusk, tusk_reach, brine, officer, visitor):
    for row, field in ((tusk_reach, "name"), (brine, "name"), (tusk.user, "username")):
        remove(officer, row, field)
    found = tusk.get("/jimothy/found/").submit("Add the nation", name="tusk_REACH")
    assert "has removed that name" in found.error
    assert (
        "has removed that name" in tusk.get(brine).follow("Edit").submit("Save", name="brine").error
    )
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    for name, cause in (("Tusk", "already exists"), ("unnamed-9", "kept for")):
        assert (
            cause
            in visitor.get("/accounts/signup/").submit("Sign Up", username=name, **passwords).error
        )


@pytest.mark.parametrize("name", ["tusk", "unnamed-1"])
def test_a_player_whose_name_is_removed_can_still_sign_in(tusk, officer, name):
    remove(officer, tusk.user, "username")
    page = Surfer().get("/accounts/login/").submit("Sign In", login=name, password=PASSWORD)
    assert "unnamed-1" in page.texts(".you a")


def test_a_removed_regions_name_leads_to_it_and_does_not_return(
    tusk, tusk_reach, officer, grenadia
):
    assert "Of Jimothy" in grenadia.get(tusk_reach)
    remove(officer, tusk_reach.region)
    page = grenadia.get("/jimothy/found/").submit(
        "Add the nation", name="Newland", region="jimothy"
    )
    assert Nation.objects.get(slug="newland").region.name == "Unnamed 1"
    assert "Of Jimothy" not in page


def test_a_longer_name_is_spared_and_pointed_out(war, grenadia_nation, officer, outsider):
    other = NationFactory(name="New Grenadia", owner=outsider.user)
    use_tool(officer, other, "Correct the level", level=2)
    page = preview(
        officer, grenadia_nation, "Remove words", what=f"nation.name:{grenadia_nation.pk}"
    )
    assert "“New Grenadia” has these words in it, and stays" in page
    press(page, "Confirm")
    assert "New Grenadia is corrected" in outsider.get("/rulings/")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Tick what is to go"),
        ({"other_words": "firs"}, "were not found"),
        ({"other_words": "First", "reason": "First is rude."}, "repeats the words"),
    ],
)
def test_a_removal_that_would_not_work_is_refused(thread, officer, fields, cause):
    assert cause in preview(officer, thread, "Remove words", **fields).error
    assert Post.objects.get().text == "First."


def test_lore_that_was_removed_stays_down_until_it_is_changed(tusk, tusk_reach, officer):
    press(tusk.get(tusk_reach).follow("Edit"), "Save", text="Rude lore.")
    remove(officer, tusk_reach, "lore")
    assert "Rude lore" not in tusk.get(tusk_reach).follow("Edit").submit("Save", defense_forces="5")
    assert "Kind lore" in tusk.get(tusk_reach).follow("Edit").submit("Save", text="Kind lore.")


def test_a_thread_is_renamed(thread, officer, visitor):
    use_tool(officer, thread, "Rename", title="Greetings")
    assert visitor.get("/search/", {"q": "greetings"}).follow("Greetings").texts("h1") == [
        "Greetings"
    ]


def test_a_hidden_thread_is_nowhere_until_its_author_wins_an_appeal(
    thread, tusk, officer, governor
):
    make_ruling(officer, thread, "Pin")
    use_tool(officer, thread, "Hide or restore the thread")
    for path in (
        "/",
        "/forums/talk/",
        "/forums/talk/feed.atom",
        "/search/?q=first",
        "/rulings/",
        "/inbox/",
    ):
        assert "Hello" not in tusk.client.get(path).content.decode(), path
    post = thread.posts.first()
    assert officer.client.get(f"/threads/{thread.pk}/feed.atom").status_code == 404
    for path in (thread.get_absolute_url(), f"/posts/{post.pk}/"):
        assert (tusk.client.get(path).status_code, officer.client.get(path).status_code) == (
            404,
            200,
        )
    press(tusk.get("/inbox/").follow("is hidden").follow("Appeal"), "Appeal", text="Why?")
    use_tool(governor, Case.objects.get(), "Overturn")
    assert "Hello" in tusk.get("/forums/talk/")


def test_an_officer_never_learns_who_reported_them(thread, tusk, officer, governor):
    post = posting.reply(player=officer.user, thread_id=thread.pk, text="Rude.")
    press(tusk.get(f"/posts/{post.pk}/").follow("Report"), "Report it", text="See this.")
    make_ruling(officer, thread, "Pin")
    for page in (officer.user, make_character(officer, "Gull"), Ruling.objects.get()):
        press(tusk.get(page).follow("Report"), "Report it", text="See this.")
    queue = governor.get("/admin/")
    assert ("Reports (4)" in queue, "Report by" in queue) == (True, True)
    assert "Settle the" in governor.get("/inbox/")
    for case in Case.objects.all():
        for page in ("change", "history", "do/hide", "do/words", "do/dismiss"):
            assert "Report by" not in officer.get(f"/admin/board/case/{case.pk}/{page}/")
    for path in ("/admin/", "/admin/board/case/?q=tusk", "/inbox/"):
        assert not re.search("See this|Settle the", officer.get(path).text)


def test_hiding_settles_every_report_and_an_appeal_can_follow_a_restoring(
    thread, tusk, grenadia, outsider, officer, governor
):
    post = thread.posts.get()
    for each in (grenadia, outsider):
        press(each.get(f"/posts/{post.pk}/report/"), "Report it", text="Rude.")
    use_tool(officer, Case.objects.first(), "Hide the post")
    assert not Case.objects.filter(is_open=True)
    press(tusk.get("/rulings/").follow("Appeal"), "Appeal", text="It was not.")
    use_tool(officer, post, "Hide or restore")
    use_tool(governor, Case.objects.get(is_open=True), "Overturn")
    log = tusk.get("/rulings/")
    assert (log.texts(".overturned .headline"), fresh(post).hidden) == (
        ["Post #1 is hidden"],
        False,
    )
    assert not log.select(f"#ruling-{Ruling.objects.last().pk} a[href$='appeal/']")
    assert not grenadia.get(f"/posts/{post.pk}/report/").submit("Report it", text="Again.").error


def test_typed_words_leave_rulings_on_other_things_alone(governor, officer, tusk, thread):
    use_tool(governor, officer.user, "Warn", kind="warning", reason="You were rude to tusk.")
    assert "not found here" in preview(officer, thread, "Remove", other_words="rude").error

    press(tusk.get(thread), "Post", text="How rude.")
    shown = preview(officer, thread, "Remove", other_words="rude")
    assert "“rude” becomes “(removed 1)”, in 1 post" in shown
    press(shown, "Confirm")

    assert "How (removed 1)." in tusk.get(thread)
    for page in ("/rulings/", "/"):
        assert "You were rude to tusk." in officer.get(page)


def test_a_report_names_its_page_and_an_appeal_shows_what_went(governor, officer, tusk, grenadia):
    nation = NationFactory(name="Tusk Reach", owner=tusk.user, full_name="The Rude Duchy")
    press(grenadia.get(nation).follow("Report"), "Report", text="Its title.")
    assert "The nation “Tusk Reach”" in officer.get("/inbox/")

    use_tool(officer, nation, "Remove words", what=[f"nation.full_name:{nation.pk}"])
    press(tusk.get(nation).follow("Appeal"), "Appeal", text="It was a joke.")
    assert "The Rude Duchy" in governor.get("/admin/").follow("Appeal by tusk")


def test_removed_words_cannot_be_typed_back_in(officer, tusk):
    nation = NationFactory(name="Tusk Reach", owner=tusk.user, full_name="The Rude Duchy")
    use_tool(officer, nation, "Remove words", what=[f"nation.full_name:{nation.pk}"])
    page = tusk.get(nation).follow("Edit")
    assert "removed those very words" in page.submit("Save", full_name=" The Rude  Duchy").error
    assert not page.submit("Save", full_name="The Mild Duchy").error
