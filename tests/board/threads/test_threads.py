from django.db import connection
from django.test.utils import CaptureQueriesContext

from board.threads import posting
from tests.factories import fresh
from tests.moves import make_move


def fill(thread, author, count):
    for number in range(count):
        posting.reply(player=author.user, thread_id=thread.pk, text=f"Filler {number}.")


def test_a_member_starts_a_thread_and_anyone_reads_it(tusk, visitor):
    page = tusk.get("/").follow("Start a thread")
    page.submit("Start the thread", title="  <Ahoy>  there ", text="[b]Hello[/b]")
    page = visitor.get("/forums/talk/").follow("<Ahoy> there")
    assert page.texts(".prose strong") == ["Hello"]
    assert not page.select("textarea")


def test_the_twenty_first_post_starts_a_page_and_its_link_lands_on_it(thread, tusk, grenadia):
    fill(thread, tusk, 19)
    page = grenadia.get(thread).submit("Post", text="Overleaf.")
    assert page.url == f"/threads/{thread.pk}/?page=2#post-21"
    assert page.texts(".prose") == ["Overleaf."]
    assert page.select(".permalink")[0].get("href") == page.url
    assert len(grenadia.get(thread).select(".post")) == 20


def test_a_preview_posts_nothing(thread, tusk):
    page = tusk.get(thread).submit("Preview", text="[i]Soon[/i]")
    assert page.texts(".previewed em") == ["Soon"]
    assert fresh(thread).post_count == 1


def test_a_post_past_the_limit_is_handed_back(thread, tusk):
    page = tusk.get(thread).submit("Post", text="x" * 20_001)
    assert "at most 20,000 characters" in page.error
    assert page.select("textarea")[0].value.strip() == "x" * 20_001


def test_windows_line_ends_count_once(thread, tusk):
    assert tusk.get(thread).submit("Post", text="x\r\n" * 10_000).status == 200


def test_posting_too_fast_is_refused_with_the_text_kept(thread, tusk, settings):
    settings.POSTS_PER_MINUTE = 30
    fill(thread, tusk, 29)
    page = tusk.get(thread).submit("Post", text="One more.")
    assert "at most 30 posts a minute" in page.error
    assert "One more." in page.select("textarea")[0].value


def test_the_same_words_from_two_tabs_are_posted_once(thread, tusk):
    page = tusk.get(thread)
    page.submit("Post", text="Hear, hear.")
    assert "just posted this" in page.with_new_token().submit("Post", text="Hear, hear.").error
    assert fresh(thread).post_count == 2


def test_an_expired_sign_in_keeps_the_text(thread, tusk):
    page = tusk.get(thread)
    del tusk.client.cookies["sessionid"]
    page = page.submit("Post", text="An hour's work.")
    assert (page.status, fresh(thread).post_count) == (403, 1)
    assert "An hour's work." in page.select("textarea")[0].value


def test_an_outdated_form_keeps_the_text(thread, tusk):
    page = tusk.get(thread).submit("Post", text="An hour's work.", csrfmiddlewaretoken="x" * 32)
    assert page.status == 403
    assert page.select("textarea")[0].value == "An hour's work."


def test_polling_gives_only_what_was_missed(thread, tusk, visitor):
    fill(thread, tusk, 2)
    assert visitor.get(f"/threads/{thread.pk}/updates/?since=2").texts(".prose") == ["Filler 1."]
    assert visitor.get(f"/threads/{thread.pk}/updates/?since=3").status == 204


def test_a_fights_page_costs_the_same_at_any_length(war, tusk, grenadia):
    def queries():
        tusk.get("/inbox/")  # so that no notification is unread
        for _ in ("stores the tasks", "caches the personas"):
            tusk.get(war)
        with CaptureQueriesContext(connection) as captured:
            tusk.get(war)
        return len(captured)

    make_move(tusk, war, "Attack", defense_forces="1")
    make_move(grenadia, war, "Attack", defense_forces="1")
    short = queries()
    for _ in range(12):
        make_move(tusk, war, "Attack", defense_forces="1")
        make_move(grenadia, war, "Attack", defense_forces="1")
    assert queries() == short <= 10
