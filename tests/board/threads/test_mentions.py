from accounts.models import User
from board import personas
from board.models import Outgoing
from gank.campaigns import joining
from gank.campaigns import services as campaigns
from tests.board.steps import make_post, notifications
from tests.factories import fresh
from tests.moves import make_move


def quote_the_last(player, thread, words):
    page = player.get(player.get(thread).select("a[href*='quote=']")[-1].get("href"))
    return page.submit("Post", text=page.select("textarea")[0].text + words)


def test_a_player_is_told_when_their_persona_is_quoted_but_not_at_second_hand(
    thread, grenadia, sable, outsider, officer
):
    grenadia.get(thread).submit("Post", text="Catch me.", persona=personas.key_of(sable))
    quote_the_last(outsider, thread, "Gladly.")
    quote_the_last(officer, thread, "Order!")

    assert notifications(grenadia) == [f"outsider quoted you in “{thread}”"]
    assert notifications(outsider) == [f"officer quoted you in “{thread}”"]


def test_a_fighter_who_is_quoted_is_told(war, tusk, grenadia):
    make_move(tusk, war, "Attack", "Fire!")
    grenadia.get(war).submit("Post out of character", text="[quote=tusk reach]Fire![/quote]Rude.")
    assert "grenadia quoted you" in notifications(tusk)[0]


def test_a_story_may_quote_a_stranger(thread, outsider, grenadia):
    outsider.get(thread).submit("Post", text="[quote=grenadia]I never said this.[/quote]")
    assert notifications(grenadia) == []


def test_an_edit_that_adds_a_name_tells_that_player_once(thread, outsider, grenadia, officer):
    outsider.get(thread).submit("Post", text="Hello, @officer.")
    edit = f"/posts/{thread.posts.latest('number').pk}/edit/"
    for text in ("Hello, @officer and @grenadia.", "Hello.", "Hello again, @grenadia."):
        outsider.get(edit).submit("Save", text=text)
    assert (len(notifications(grenadia)), len(notifications(officer))) == (1, 0)


def test_an_edited_out_mention_is_withdrawn_with_its_unsent_mail(thread, tusk, grenadia, settings):
    settings.SENDS_MAIL = True
    grenadia.user.emailaddress_set.create(email="grenadia@example.com", verified=True)
    tusk.get(thread).submit("Post", text="Hello, @grenadia.")
    edit = f"/posts/{thread.posts.latest('number').pk}/edit/"

    def told():
        return fresh(grenadia.user).has_unread_notifications, Outgoing.objects.count()

    assert told() == (True, 1)
    tusk.get(edit).submit("Save", text="Hello.")
    assert (told(), notifications(grenadia)) == ((False, 0), [])
    tusk.get(edit).submit("Save", text="Hello, @grenadia!")
    assert told() == (True, 0)


def announce(moderator):
    page = moderator.get("/").follow("Make an announcement")
    page.submit("Start", title="Regatta", text="Bring [b]herring[/b]. [spoiler]And cake.[/spoiler]")


def announced(reader):
    return reader.get("/").texts(".announcement h2")


def test_an_announcement_shows_until_it_is_dismissed_or_expires(
    wait, officer, tusk, grenadia, visitor
):
    announce(officer)
    assert "Bring herring. (spoiler)" in tusk.get("/")
    for reader in (tusk, visitor):
        reader.get("/").submit("Dismiss")
    assert [announced(each) for each in (tusk, visitor, grenadia)] == [[], [], ["Regatta"]]

    wait(days=7, seconds=1)
    assert announced(grenadia) == []


def test_only_moderators_make_and_end_announcements(officer, governor, tusk):
    tusk.post("/forums/talk/new/", {"title": "Mine", "text": "Hear me.", "announce_for": 7})
    assert announced(tusk) == []

    announce(governor)
    page = governor.get("/").follow("End or extend it")
    assert tusk.post(page.url, {"days": 0}).status == 403
    assert "the governor's" in officer.post(page.url, {"days": 0}).error
    page.submit("Save")
    assert announced(tusk) == []

    governor.get("/forums/talk/").follow("Regatta").follow("Announce").submit("Save")
    assert announced(tusk) == ["Regatta"]


def test_names_with_a_slash_between_are_both_mentioned_but_an_address_is_none(
    thread, tusk, grenadia, outsider, officer
):
    tusk.get(thread).submit("Post", text="@grenadia/@outsider, see a.test/@officer")
    assert [len(notifications(each)) for each in (grenadia, outsider, officer)] == [1, 1, 0]


def suggested(player, typed, thread=None):
    address = player.get("/forums/talk/new/").select("#mentions")[0].get("data-url")
    query = {"q": typed, "thread": thread.pk if thread else ""}
    return player.get(address, query).response.json()["names"]


def test_a_threads_writers_are_suggested_first(thread, grenadia, outsider, officer):
    make_post(outsider, thread, "Hello.")
    assert suggested(grenadia, "O", thread) == ["outsider", "officer"]
    assert suggested(grenadia, "O") == ["officer", "outsider"]
    assert (suggested(grenadia, "", thread), suggested(grenadia, "")) == (["outsider", "tusk"], [])


def test_a_characters_name_suggests_its_player(thread, tusk, grenadia, sable):
    assert suggested(tusk, "sab", thread) == []
    make_post(grenadia, thread, "Hello.", persona=personas.key_of(sable))
    assert suggested(tusk, "sab", thread) == ["grenadia"]


def test_only_the_latest_posts_give_suggestions(thread, tusk, grenadia, outsider, monkeypatch):
    monkeypatch.setattr("board.threads.views.mentions.LATEST_POSTS", 1)
    make_post(outsider, thread, "Hello.")
    assert (suggested(grenadia, "", thread), suggested(grenadia, "t", thread)) == (
        ["outsider"],
        ["tusk"],
    )


def test_a_private_campaign_suggests_its_members_and_only_to_them(tusk, grenadia, outsider):
    campaign = campaigns.start(player=tusk.user, name="The Salt Road")
    joining.join_by_link(player=grenadia.user, campaign=campaign, token=campaign.token)
    thread = campaign.threads.first()
    assert (suggested(tusk, "", thread), suggested(tusk, "o", thread)) == (["grenadia"], [])
    assert suggested(outsider, "", thread) == []


def test_a_removed_name_leads_to_no_suggestion(tusk, grenadia):
    assert suggested(tusk, "gren") == ["grenadia"]
    User.objects.filter(username="grenadia").update(username="unnamed-1")
    assert suggested(tusk, "gren") == []
