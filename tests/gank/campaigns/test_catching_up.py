from board.threads.views import unread
from gank.campaigns import handouts, joining
from gank.models import Handout
from tests.board.steps import make_post
from tests.factories import fresh
from tests.gank.campaigns.steps import open_scene, start_fight


def catch_up(player, campaign):
    return player.get(campaign).follow("Continue reading")


def test_everything_new_is_on_one_page_in_order(campaign, scene, narrator, tusk, grenadia):
    catch_up(tusk, campaign)
    assert "Continue reading" not in tusk.get(campaign)
    make_post(narrator, scene, "One.")
    make_post(grenadia, campaign.talk, "Two.")
    make_post(grenadia, scene, "Not for tusk.", whisper_to=[])
    make_post(narrator, scene, "Three.", whisper_to=[tusk.user.pk])
    runs = {"player": narrator.user}
    map_ = handouts.write(**runs, handout=Handout(campaign=campaign), title="A map", text="X")
    handouts.set_shown(**runs, handout=map_, is_shown=True)
    for address in ("/", "/gank/campaigns/", tusk.user):
        assert "4 new" in tusk.get(address).texts("a.news[href$='/unread/']")

    page = tusk.get(campaign).follow("Continue reading (4 new)")
    assert page.texts(".unread-posts h2") == ["The quay", "Table talk", "The quay"]
    assert page.texts(".post .prose") == ["One.", "Two.", "Three."]
    assert ("A handout: “A map”" in page, "You’re all caught up" in page) == (True, True)
    assert "Not for tusk" not in page
    assert tusk.get(page.url).texts(".post .prose") == ["One.", "Two.", "Three."]  # a reload
    assert tusk.get(campaign).texts(".news") == []
    assert not fresh(tusk.user).has_unread_notifications


def test_a_long_absence_takes_several_pages(campaign, scene, narrator, tusk, monkeypatch):
    catch_up(tusk, campaign)
    monkeypatch.setattr(unread, "POSTS_SHOWN", 2)
    for number, thread in enumerate([scene, campaign.talk, scene]):
        make_post(narrator, thread, f"Post {number}")
    page = catch_up(tusk, campaign)
    assert page.texts(".post .prose") == ["Post 0", "Post 1"]
    assert page.follow("Continue reading (1 new)").texts(".post .prose") == ["Post 2"]


def test_old_scenes_are_not_new_to_a_latecomer(campaign, scene, narrator, outsider):
    joining.join_by_link(player=outsider.user, campaign=campaign, token=fresh(campaign).token)
    open_scene(campaign, narrator, title="The inn", text="A fire.")
    assert catch_up(outsider, campaign).texts(".unread-posts h2") == ["Table talk", "The inn"]


def test_a_link_opens_at_the_first_unread_post(campaign, scene, narrator, tusk):
    tusk.get(scene)
    first, *_ = (make_post(narrator, scene, f"Post {number}") for number in range(25))
    for page in (tusk.get(campaign), tusk.get("/")):
        (count,) = page.select("a.news[href^='/threads/']:contains('25 new')")[:1]
        assert count.get("href") == count.getprevious().get("href") == first.get_absolute_url()
    assert tusk.get(scene.unread_url).url == first.get_absolute_url()
    assert tusk.get(scene.unread_url).url == scene.post_url(21)
    assert tusk.get(scene.unread_url).url == fresh(scene).last_post_url


def test_a_list_names_the_author_and_the_last_poster_but_no_whisperer(
    campaign, scene, tusk, grenadia
):
    make_post(tusk, scene, "Aloud.")
    make_post(grenadia, scene, "Quietly.", whisper_to=[])
    (row,) = tusk.get(campaign).texts("li:contains('The quay'):contains('posts')")
    assert ("By narrator" in row, "Last post by tusk" in row) == (True, True)


def test_a_threads_notifications_are_grouped_and_reading_clears_them(
    campaign, scene, narrator, tusk, grenadia
):
    catch_up(tusk, campaign)
    tusk.get("/inbox/")
    for text in ("Well, @tusk?", "Still there, @tusk?"):
        make_post(narrator, scene, text)
    make_post(grenadia, scene, "Go on, @tusk.")
    make_post(grenadia, campaign.talk, "Lunch, @tusk?")
    tusk.get(campaign.talk)

    inbox = tusk.get("/inbox/")
    lunch, quay = inbox.select("#notification-list > li")[:2]
    assert [len(each.cssselect(".badge")) for each in (lunch, quay)] == [0, 1]
    assert [each.text for each in quay.cssselect(".headline")] == [
        "grenadia mentioned you in “The quay”",
        "narrator mentioned you in “The quay”",
    ]
    assert "3 unread posts" in quay.text_content()
    assert len(inbox.follow("See all 4 notifications").select(".headline")) == 4

    make_post(grenadia, scene, "Once more, @tusk.")
    assert fresh(tusk.user).has_unread_notifications
    tusk.get(scene)
    assert not fresh(tusk.user).has_unread_notifications


def test_a_campaigns_fight_shows_only_what_is_its_own(campaign, scene, narrator, tusk, thug):
    fight = start_fight(narrator, scene, thug)
    assert str(fight) == "The party v. Thug"
    assert "Offer a draw" in tusk.get(fight).moves
    page = narrator.get(fight)
    assert ("End it as a draw" in page.moves, "Offer a draw" in page.moves) == (True, False)
    assert page.texts("#fight-details p")[0].startswith("Rotation 1. Lasting")
