"""The admin's front page: its queues, its searches and its list of lists."""

from accounts.admin_queues import QUEUE_LENGTH
from board.models import Forum, Post
from board.moderation import cases
from board.threads import posting
from tests.factories import UserFactory


def start(author, title, text="A word."):
    forum = Forum.objects.get(slug="talk")
    return posting.start_thread(player=author.user, forum=forum, title=title, text=text)


def test_a_long_queue_is_counted_whole_and_listed_in_part(officer, governor, tusk):
    authors = [*[tusk] * (QUEUE_LENGTH + 1), officer]
    for number, author in enumerate(authors):
        cases.report(player=UserFactory(), post=start(author, f"Thread {number}"), text="Rude.")
    for moderator, count in ((officer, QUEUE_LENGTH + 1), (governor, QUEUE_LENGTH + 2)):
        page = moderator.get("/admin/")
        assert page.texts("#queue h2") == [f"Reports ({count})"]
        assert len(page.select("#queue a")) == QUEUE_LENGTH
        assert "More will show" in page


def test_a_queue_with_only_an_officers_own_rows_is_not_shown_to_them(officer, governor, tusk):
    cases.report(player=tusk.user, post=start(officer, "Notices"), text="Rude.")
    assert governor.get("/admin/").texts("#queue h2") == ["Reports (1)"]
    assert officer.get("/admin/").texts("#queue h2") == []


def test_threads_and_posts_are_found_by_their_words_and_their_author(officer, tusk, grenadia):
    start(tusk, "Harbour dues", "Pay at the quay.")
    start(grenadia, "Harbour lights", "Seen from the quay.")
    page = officer.get("/admin/")

    def found(button, typed):
        return page.submit(button, q=typed).texts("#result_list tbody th a")

    assert found("Find a thread", "HARBOUR") == ["Harbour lights", "Harbour dues"]
    assert found("Find a thread", "harbour tusk") == ["Harbour dues"]
    assert found("Find a thread", '"dues harbour"') == []
    assert found("Find a post", "quay grenadia") == ["Post 1 in Harbour lights"]
    assert found("Find a thread", "'") == []
    assert page.submit("Find a post", q="pay").texts("td.field-beginning") == ["Pay at the quay."]
    Post.objects.update(hidden=True)
    hidden = page.submit("Find a post", q="pay").texts("td.field-beginning")
    assert hidden == ["(Hidden) Pay at the quay."]
    Forum.objects.filter(slug="talk").update(members_only=True)
    assert page.submit("Find a post", q="pay").texts("td.field-beginning") == ["(Members only)"]


def test_each_role_has_its_own_list_of_lists(governor, officer):
    add_rules = "#all-lists a[href*='houserulesversion/add']"
    assert governor.get("/admin/").select(add_rules)
    assert not officer.get("/admin/").select(add_rules)
