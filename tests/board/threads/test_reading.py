from lxml import etree

from board.models import Post
from board.threads import editing
from tests.board.steps import make_post, notifications
from tests.factories import rule
from tests.moves import make_move

ATOM = {"a": "http://www.w3.org/2005/Atom"}


def news(player):
    return player.get("/forums/talk/").texts(".news")


def found(reader, words):
    return reader.get("/search/", {"q": words}).texts("#results a")


def test_a_reply_starts_a_new_page_and_is_then_hidden(thread, tusk, grenadia, officer):
    for number in range(2, 21):
        make_post(tusk, thread, f"Filler {number}")
    grenadia.get(thread)
    assert news(grenadia) == []
    reply = make_post(tusk, thread, "Over the page.")
    page = grenadia.get("/forums/talk/")
    assert page.texts(".news") == ["1 new"]
    assert page.select(".news")[0].get("href").endswith("?page=2#post-21")
    rule(officer, reply, "Hide")
    page = grenadia.get("/forums/talk/")
    assert page.texts(".news") == ["1 new"]  # the ruling, and no longer the reply
    assert page.select(".news")[0].get("href").endswith("?page=2#post-22")
    assert page.follow("1 new").select("#post-22")
    assert news(grenadia) == []


def test_each_thread_has_its_own_marker_which_never_goes_back(thread, tusk, grenadia):
    tusk.get("/forums/talk/new/").submit("Start", title="Other", text="Second.")
    for number in range(25):
        make_post(tusk, thread, f"Filler {number}")
    grenadia.get(thread).follow("Next")
    grenadia.get(thread)
    assert news(grenadia) == ["1 new"]


def test_followed_threads_are_listed_by_their_latest_post(thread, war, tusk, officer, outsider):
    rule(officer, thread, "Pin")
    make_post(tusk, war.thread, "Later.")
    for followed in (thread, war):
        outsider.get(followed).submit("Follow")
    text = outsider.get("/inbox/").text.partition("Following")[2]
    assert text.index(str(war)) < text.index(str(thread))


def test_a_follower_hears_once_until_they_look(thread, tusk, grenadia):
    grenadia.get(thread).submit("Follow")
    for words in ("One.", "Two."):
        make_post(tusk, thread, words)
    inbox = grenadia.get("/inbox/")
    assert inbox.texts("#notification-list .headline") == ["There is a new post in “Hello”"]
    inbox.follow("2 new").submit("Stop following")
    make_post(tusk, thread, "Three.")
    assert len(notifications(grenadia)) == 1


def test_a_quotation_fills_the_composer(thread, grenadia):
    page = grenadia.get(thread).follow("Quote").submit("Post")
    assert page.texts("blockquote cite") == ["Quoting tusk"]
    assert page.texts("blockquote")[0].endswith("First.")


def test_a_mention_is_told_and_an_address_is_no_mention(thread, tusk, grenadia, outsider):
    tusk.get(thread).submit("Post", text="Ask @Grenadia. Or write to me@outsider.")
    assert "New" in grenadia.get("/").texts("#inbox-count")
    assert "tusk mentioned you" in grenadia.get("/inbox/")
    assert grenadia.get("/").texts("#inbox-count") == [""]
    assert "mentioned" not in outsider.get("/inbox/")


def test_an_edit_keeps_the_move_and_shows_its_history(war, tusk, grenadia):
    slip = tusk.play(war, "Attack", "Teh guns.").slips[-1]
    url = f"/posts/{Post.objects.latest('pk').pk}/"
    page = tusk.get(url).follow("Edit").submit("Save", text="The guns.")
    assert (page.texts(".prose")[-1], page.slips[-1]) == ("The guns.", slip)
    assert "Teh guns." in tusk.get(war).follow("Edited")
    assert grenadia.post(f"{url}edit/", {"text": "I give up."}).status == 403


def test_hidden_prose_is_nowhere_to_be_had(thread, tusk, officer, grenadia):
    post = make_post(tusk, thread, "Barnacles once.")
    editing.edit(player=tusk.user, post=post, text="Barnacles twice.")
    assert found(grenadia, "barnacles") == ["Hello, #2"]
    rule(officer, post, "Hide")
    base = thread.get_absolute_url()
    for url in (f"/posts/{post.pk}/", f"{base}?quote=2", f"{base}feed.atom", f"{base}updates/"):
        assert b"Barnacles" not in grenadia.client.get(url).content
    assert found(grenadia, "barnacles") == []
    rule(officer, post, "Hide")
    assert found(grenadia, "barnacles") == ["Hello, #2"]


def test_search_reads_words_as_people_type_them(thread, tusk, visitor):
    make_post(tusk, thread, "The [b]cannons[/b] roar off the Île.")
    form = visitor.get("/").follow("Search")
    for words in ("cannon", " CANNONS  roaring ", '"cannon" -(roar*', "Île"):
        assert form.submit("Search", q=words).texts("#results a") == ["Hello, #2"], words
    for words in ("cannon mutiny", "b", "'; --", "\x00", "NEAR("):
        assert form.submit("Search", q=words).texts("#results a") == [], words


def test_search_follows_edits_and_knows_titles(thread, tusk, visitor):
    editing.edit(player=tusk.user, post=thread.posts.get(), text="Second.")
    assert [len(found(visitor, word)) for word in ("first", "second", "hello")] == [0, 1, 1]


def test_feeds_are_linked_well_formed_and_keep_text_as_text(tusk, visitor):
    page = tusk.get("/forums/talk/new/").submit("Start", title="<i>A</i> & B", text="<script>x\x0b")
    for source, summary in ((page, "&lt;script&gt;"), (visitor.get("/forums/talk/"), "1 post")):
        url = source.select("link[type='application/atom+xml']")[0].get("href")
        feed = etree.fromstring(visitor.client.get(url).content)
        assert "<i>A</i> & B" in feed.xpath("//a:title/text()", namespaces=ATOM)
        assert summary in feed.xpath("//a:entry/a:summary/text()", namespaces=ATOM)[0]


def test_a_finished_war_is_stepped_through(war, tusk, grenadia, visitor):
    for player in (tusk, grenadia, tusk):
        make_move(player, war, "Attack")
    page, seen = visitor.get(war).follow("Turn by turn"), []
    while True:
        seen.append([int(each.split()[0]) for each in page.texts(".fighters .line span")])
        if "Next move" not in page:
            break
        page = page.follow("Next move")
    assert seen == [[20, 20], [20, 10], [10, 10], [10, 0]]


def test_a_finished_encounter_is_stepped_through(encounter, tusk, grenadia, visitor):
    make_move(tusk, encounter, "Attack")
    page = grenadia.play(encounter, "Yield").follow("Turn by turn")
    assert "Integrity 5 / 7" not in page.texts("#panel")[0]
    assert "Integrity 5 / 7" in page.follow("Next move").texts("#panel")[0]


def test_search_finds_a_spoiler_but_does_not_print_it(thread, tusk, visitor):
    text = "Who? [spoiler]A [spoiler]tall[/spoiler] butler.[/spoiler] Or? [spoiler]No.[/spoiler]"
    tusk.get(thread).submit("Post", text=text)
    [result] = visitor.get("/search/?q=butler").texts("#results li")
    assert result.endswith("Who? (spoiler) Or? (spoiler) The match is in a spoiler.")


def test_quoting_a_mention_tells_nobody_again(thread, tusk, grenadia, outsider):
    tusk.get(thread).submit("Post", text="Well met, @outsider.")
    grenadia.get(f"{thread.get_absolute_url()}?quote=2").submit("Post")
    assert notifications(outsider) == ["tusk mentioned you in “Hello”"]


def test_neither_following_nor_replying_reads_what_was_never_shown(thread, tusk, grenadia):
    for number in range(2, 46):
        make_post(tusk, thread, f"Filler {number}")
    page = grenadia.get(thread).submit("Follow")
    assert (news(grenadia), page.select("#post-1") != []) == (["25 new"], True)
    landed = page.submit("Post", text="Late to this.")
    assert news(grenadia) == ["26 new"]
    assert landed.follow("Read the 20 earlier posts").select("#post-21")
    assert news(grenadia) == ["6 new"]


def test_skipped_posts_can_be_marked_as_read(thread, tusk, grenadia):
    grenadia.get(thread)
    for number in range(2, 46):
        make_post(tusk, thread, f"Filler {number}")
    page = grenadia.get(f"{thread.get_absolute_url()}?page=3").submit("Mark as read")
    assert (news(grenadia), page.select("#skipped")) == ([], [])


def test_a_follower_who_is_behind_still_hears_of_the_next_post(thread, tusk, grenadia):
    for number in range(2, 26):
        make_post(tusk, thread, f"Filler {number}")
    grenadia.get(thread).submit("Follow")
    make_post(tusk, thread, "News.")
    assert notifications(grenadia) == ["There is a new post in “Hello”"]


def test_a_first_visit_to_the_last_page_leaves_the_others_unread(thread, tusk, grenadia):
    for number in range(2, 25):
        make_post(tusk, thread, f"Filler {number}")
    assert "Read the 20 earlier posts" in grenadia.get("/forums/talk/").follow("Last post by tusk")
    assert news(grenadia) == ["24 new"]


def test_search_finds_words_as_people_remember_them(thread, tusk):
    text = "A T-34, 7808.16 at example.org/x. Café: sword/shield, no more tea. 私は東京に行く"
    make_post(tusk, thread, text)
    make_post(tusk, thread, "京都の東, with tea and 34 T.")
    queries = ["T-34", "7808.16", "example.org", "cafe", "shield", "no more", "SWORDS", "東京"]
    for query in (*queries, '"no more tea"'):
        assert found(tusk, query) == ["Hello, #2"], query
