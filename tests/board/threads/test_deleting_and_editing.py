"""An author deletes a post, edits words out of it, or renames a thread."""

import pytest

from board.models import Case, Outgoing, Post, Revision, Thread
from tests.board.steps import make_post, notifications
from tests.factories import answer, fresh, rule
from tests.moves import make_move
from tests.posts import delete, edit

MISTAKE = "My number is 5550100."


@pytest.fixture
def post(thread, tusk):
    return make_post(tusk, thread, MISTAKE)


def reads_it(reader, post):
    places = f"/posts/{post.pk}/", f"/admin/board/post/{post.pk}/change/", "/accounts/export/"
    places += tuple(f"/threads/{post.thread_id}/{each}" for each in ("", "feed.atom", "updates/"))
    pages = [reader.client.get(url).getvalue().decode() for url in (*places, "/search/?q=number")]
    return any("5550100" in page for page in pages)


def report(player, post):
    player.get(f"/posts/{post.pk}/").follow("Report").submit("Report it", text="Look.")
    return Case.objects.get()


def test_a_deleted_post_is_read_only_by_moderators_and_for_30_days(
    wait, post, tusk, officer, visitor
):
    assert [reads_it(each, post) for each in (visitor, tusk, officer)] == [True] * 3
    assert delete(tusk, post).texts("#post-2 > .meta") == ["Its author has deleted this text."]
    wait(days=29)
    assert [reads_it(each, post) for each in (visitor, tusk, officer)] == [False, False, True]
    wait(days=2)
    assert (reads_it(officer, post), Revision.objects.count()) == (False, 0)


def test_it_is_kept_for_as_long_as_a_report_is_open(wait, post, tusk, grenadia, officer):
    case = report(grenadia, post)
    delete(tusk, post)
    wait(days=31)
    assert MISTAKE in officer.get(f"/admin/board/case/{case.pk}/change/")
    answer(officer, case, "dismiss")
    wait(seconds=1)
    assert not reads_it(officer, post)


def test_only_its_author_deletes_it_and_only_once(post, tusk, grenadia, officer):
    url = f"/posts/{post.pk}/delete/"
    assert [each.post(url).status for each in (grenadia, officer)] == [403, 403]
    second_tab = tusk.get(url)
    delete(tusk, post)
    assert "already been deleted" in second_tab.submit("Delete the post").error
    assert tusk.post(f"/posts/{post.pk}/edit/", {"text": "Back."}).status == 403


def test_a_muted_player_can_delete_in_a_locked_thread(thread, post, tusk, officer, visitor):
    rule(officer, tusk.user, "Warn", kind="mute")
    rule(officer, thread, "Lock")
    delete(tusk, post)
    assert not reads_it(visitor, post)


def test_a_move_stays_when_its_prose_is_deleted(war, tusk, visitor):
    slips = tusk.play(war, "Attack", MISTAKE).slips
    turn = Post.objects.get(text=MISTAKE)
    assert delete(tusk, turn).slips == slips
    assert not reads_it(visitor, turn)


def test_a_move_with_no_prose_cannot_be_deleted(war, tusk):
    make_move(tusk, war, "Attack")
    assert "always stays" in tusk.post(f"/posts/{Post.objects.latest('pk').pk}/delete/").error


def test_a_thread_with_no_replies_goes_with_its_first_post(wait, thread, tusk, officer, visitor):
    assert "Hello" in visitor.get("/forums/talk/")
    page = delete(tusk, thread.posts.get())
    assert (page.url, "Hello" in page, tusk.get(thread).status) == ("/forums/talk/", False, 404)
    assert "Its author has deleted this thread" in officer.get(thread)
    wait(days=31)
    assert Thread.objects.get().title == "Deleted thread"


def test_a_thread_with_a_reply_stays(thread, tusk, grenadia, visitor):
    make_post(grenadia, thread, "Welcome.")
    delete(tusk, thread.posts.get(number=1))
    assert visitor.get("/search/?q=hello").follow("Hello").texts(".prose") == ["Welcome."]


def test_a_deleted_post_withdraws_its_mentions(thread, tusk, grenadia):
    post = make_post(tusk, thread, "Hello, @grenadia.")
    assert grenadia.user.notifications.count() == 1
    delete(tusk, post)
    assert grenadia.user.notifications.count() == 0


def test_earlier_versions_are_for_the_author_and_moderators(post, tusk, grenadia, officer, visitor):
    edit(tusk, post, "My number is private.")
    assert "Edited" in visitor.get(post)
    readers = visitor, grenadia, tusk, officer
    assert [reads_it(each, post) for each in readers] == [False, False, True, True]


def rename(player, thread, title):
    return player.get(thread).follow("Rename").submit("Rename it", title=title)


def test_its_author_renames_a_thread_everywhere(thread, tusk, grenadia, settings):
    settings.SENDS_MAIL = True
    grenadia.user.emailaddress_set.create(email="grenadia@example.com", verified=True)
    make_post(tusk, thread, "Look, @grenadia.")
    assert rename(tusk, thread, "Ahoy").texts("h1") == ["Ahoy"]
    assert notifications(grenadia) == ["tusk mentioned you in “Ahoy”"]
    mail = Outgoing.objects.get().payload
    assert [("Ahoy" in mail[it], "Hello" in mail[it]) for it in ("subject", "body")] == [
        (True, False)
    ] * 2
    assert [
        len(tusk.get("/search/", {"q": it}).select("#results a")) for it in ("ahoy", "hello")
    ] == [1, 0]


def test_nobody_else_renames_it_nor_undoes_a_moderators_title(thread, tusk, grenadia, officer):
    url = f"/threads/{thread.pk}/rename/"
    assert grenadia.post(url, {"title": "Mine"}).status == 403
    rule(officer, thread, "Rename", title="Greetings")
    assert "A moderator has renamed" in tusk.post(url, {"title": "Hello"})
    assert fresh(thread).title == "Greetings"


def test_nor_does_its_author_put_back_a_removed_title(thread, tusk, officer):
    rule(officer, thread, "Remove words", what=f"thread.title:{thread.pk}")
    assert "A moderator has renamed" in tusk.post(f"/threads/{thread.pk}/rename/", {"title": "Hi"})


def test_a_report_keeps_the_title_that_was_reported(thread, tusk, grenadia, officer):
    grenadia.get(thread).follow("Report").submit("Report it", text="That title.")
    rename(tusk, thread, "Ahoy")
    assert "it was called “Hello”" in officer.get("/admin/").follow("Report by grenadia")


def test_a_suspended_player_can_still_delete(thread, grenadia, officer):
    post = make_post(grenadia, thread, "My number is 555 0100.")
    rule(officer, grenadia.user, "Warn", kind="suspension", days=10)
    delete(grenadia, post)
    assert fresh(post).text == ""


def test_an_edit_to_a_post_deleted_meanwhile_is_handed_back(thread, grenadia):
    post = make_post(grenadia, thread, "First thoughts.")
    form = grenadia.get(f"/posts/{post.pk}/edit/")
    delete(grenadia, post)
    page = form.submit("Save", text="Second thoughts.")
    assert ("You have deleted this post." in page, "Second thoughts." in page) == (True, True)
