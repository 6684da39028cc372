import pytest

from board.models import HeldText, Outgoing, Post, Thread
from board.threads import posting
from gank.campaigns import joining
from gank.campaigns import services as campaigns
from jimothy.nations import services as nations
from tests.board.steps import make_post, notifications, say, sign_up, start_thread
from tests.factories import NationFactory, declare, fresh, player
from tests.moves import make_move

LINKS = " ".join(f"https://pills.example/{number}" for number in range(5))


@pytest.fixture
def newt(governor):
    return sign_up("newt")


@pytest.fixture
def thread(tusk):
    start_thread(tusk, "Hello")
    return Thread.objects.get()


def held(surfer):
    return surfer.get("/accounts/held/").texts("#held .prose")


def publish(officer):
    return officer.get("/inbox/").follow("newt:").submit("Post it all")


def test_a_flood_of_links_and_mentions_stops_after_a_few(smtp, newt, thread, officer, visitor):
    for number in range(25):
        say(newt, thread, f"@tusk see https://pills.example/{number}")
    assert len(visitor.get(thread).select("a[href*='pills']")) == 4
    assert Outgoing.objects.count() == 4
    assert len(held(newt)) == 20
    last = say(newt, thread, "https://pills.example/more")
    assert ("already wait" in last.error, last.typed) == (True, "https://pills.example/more")
    assert notifications(officer) == ["A new account’s post is held for review"]


def test_mentions_alone_are_limited(newt, thread, tusk):
    for number in range(9):
        page = say(newt, thread, f"@tusk {number}")
    assert (page.texts("h1"), held(newt)) == (["Waiting for an officer"], ["@tusk 8"])
    assert tusk.user.notifications.count() == 8


@pytest.mark.parametrize(
    "link", ["//pills.example", "/\\pills.example", "https://nationstates.net.pills.example"]
)
def test_a_disguised_link_counts(newt, thread, link):
    say(newt, thread, f"[url={link}]a[/url] " * 5)
    assert len(held(newt)) == 1


def test_a_real_newcomer_notices_nothing(newt, thread, tusk, tusk_reach, grenadia):
    theirs = posting.reply(player=tusk.user, thread_id=thread.pk, text=LINKS)
    start_thread(newt, "I am new", "Hello @tusk and @grenadia. I draw: https://art.example/newt")
    newt.get(thread, {"quote": theirs.number}).submit("Post")
    war = declare(NationFactory(name="Newland", owner=newt.user), tusk_reach)
    make_move(tusk, war, "Accept the war")
    campaign = campaigns.start(player=grenadia.user, name="The table")
    joining.join_by_link(player=newt.user, campaign=campaign, token=campaign.token)
    for number in range(10):
        make_post(
            newt,
            war,
            f"@tusk https://www.nationstates.net/page=dispatch/id={number} [url=/help/]?[/url]",
        )
        say(newt, campaign.talk, f"@grenadia https://maps.example/{number}")
    assert (newt.user.posts.count(), held(newt)) == (23, [])


def test_vouching_posts_all_that_was_held_and_ends_the_limits(newt, thread, officer, visitor):
    say(newt, thread, f"A reply {LINKS}")
    start_thread(newt, "My links", f"A thread {LINKS}")
    assert "is waiting for an officer" in newt.get("/")
    assert "No post has all" in visitor.get("/search/", {"q": "pills"})
    assert Thread.objects.count() == 1
    publish(officer)
    assert "A reply" in visitor.get(thread)
    assert "A thread" in visitor.get("/forums/talk/").follow("My links")
    assert notifications(newt) == [
        "Now posted: A new thread, “My links”",
        "Now posted: A reply in “Hello”",
    ]
    assert "More https" in say(newt, thread, f"More {LINKS}")


def test_a_move_is_played_and_only_its_text_waits(newt, tusk, tusk_reach, officer):
    war = declare(NationFactory(name="Newland", owner=newt.user), tusk_reach)
    make_move(tusk, war, "Accept the war")
    assert "is waiting for an officer" in newt.play(war, "Attack", LINKS)
    page = tusk.get(war)
    assert ("10 damage" in page, "pills" in page) == (True, False)
    publish(officer)
    assert "pills" in tusk.get(war)


def test_an_edit_and_lore_wait_too_and_the_old_text_stays(newt, thread, officer, visitor):
    nation = NationFactory(name="Newland", owner=newt.user)
    say(newt, thread, "Harmless.")
    newt.get(f"/posts/{Post.objects.latest('pk').pk}/edit/").submit("Save", text=LINKS)
    for text in ("Old lore.", f"First {LINKS}", f"Second {LINKS}"):
        newt.get(nation).follow("Edit").submit("Save", text=text, full_name=text[:5])

    def shown():
        return [visitor.get(it).texts(".prose")[-1][:6] for it in (thread, nation)]

    assert (shown(), fresh(nation).full_name, len(held(newt))) == (["Harmle", "Old lo"], "Secon", 2)
    publish(officer)
    assert shown() == ["https:", "Second"]


@pytest.mark.parametrize("how", ["sent back", "withdrawn", "locked"])
def test_text_that_is_not_posted_goes_back_to_its_writer(newt, thread, officer, how):
    page = say(newt, thread, LINKS)
    if how == "withdrawn":
        page.submit("Take it back")
    elif how == "locked":
        Thread.objects.update(locked=True)
        publish(officer)
    else:
        officer.get("/admin/").follow("newt:").submit("Send it back")
    assert LINKS in newt.get("/inbox/")
    assert (Post.objects.count(), HeldText.objects.count()) == (1, 0)


def test_the_limits_end_after_a_day_of_taking_part(wait, newt, thread):
    for number in range(5):
        say(newt, thread, f"Post {number}")
    say(newt, thread, LINKS).submit("Take it back")
    wait(days=1, minutes=1)
    assert say(newt, thread, LINKS).select("a[href*='pills']")


def test_waiting_alone_does_not_end_them(wait, newt, thread):
    wait(days=30)
    say(newt, thread, LINKS)
    assert len(held(newt)) == 1


def test_a_fourth_thread_is_held(newt):
    titles = [start_thread(newt, f"Thread {number}").texts("h1")[0] for number in range(4)]
    assert titles == ["Thread 0", "Thread 1", "Thread 2", "Waiting for an officer"]


def test_invitations_are_limited(newt):
    campaign = campaigns.start(player=newt.user, name="Pills")
    members = f"{campaign.get_absolute_url()}members/"
    errors = [newt.post(members, {"invited": str(player(f"p{n}").user)}).error for n in range(12)]
    assert ["at most 12 challenges" in each for each in errors] == [False] * 11 + [True]


def test_links_cannot_be_brought_in_through_a_private_campaign(newt):
    campaign = campaigns.start(player=newt.user, name="Pills")
    make_post(newt, campaign.talk, LINKS)
    page = newt.post(f"{campaign.get_absolute_url()}readers/", {"readers": "everyone"})
    assert ("at most 4 links" in page.error, fresh(campaign).members_only) == (True, True)


def test_held_text_outlasts_a_save_that_does_not_touch_it(newt):
    settings = f"{campaigns.start(player=newt.user, name='Ours').get_absolute_url()}settings/"
    newt.get(settings).submit("Save", pitch=LINKS)
    newt.get(settings).submit("Save", name="Renamed")
    assert len(held(newt)) == 1
    newt.get(settings).submit("Save", pitch="No links.")
    assert (held(newt), LINKS in newt.get("/inbox/")) == ([], True)


def test_held_lore_is_not_put_on_a_nation_that_has_changed_hands(newt, tusk, officer):
    nation = NationFactory(name="Newland", owner=newt.user)
    newt.get(nation).follow("Edit").submit("Save", text=LINKS)
    nations.transfer(nation, tusk.user, "Proved")
    publish(officer)
    assert (fresh(nation).lore, LINKS in newt.get("/inbox/")) == ("", True)


def test_a_standing_order_counts_each_time_it_posts(wait, newt, tusk, tusk_reach):
    war = declare(NationFactory(name="Newland", owner=newt.user, defense_forces=1000), tusk_reach)
    make_move(tusk, war, "Accept the war")
    make_move(newt, war, "Keep attacking for me", "https://pills.example/1 https://pills.example/2")
    for _ in range(3):
        wait(minutes=5)
        make_move(tusk, war, "Attack", defense_forces="1000")
    assert (len(tusk.get(war).select("a[href*=pills]")), len(held(newt))) == (4, 1)


def test_posts_that_nobody_sees_do_not_end_the_limits(wait, newt, thread):
    campaign = campaigns.start(player=newt.user, name="Mine")
    for number in range(5):
        make_post(newt, campaign.talk, f"Post {number}")
    wait(days=2)
    say(newt, thread, LINKS)
    assert len(held(newt)) == 1
