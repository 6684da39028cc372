"""A picture is seen by its owner, and by whoever can read something that shows it."""

import pytest

from board import scheduler
from board.images import post_images
from board.models import Case, Forum, Picture, PostImage
from board.threads import posting
from gank.campaigns import joining, membership
from gank.campaigns import services as campaigns
from gank.models import Character, Handout
from tests.board.moderation.steps import make_ruling
from tests.factories import answer, picture
from tests.gank.campaigns.steps import settings_page
from tests.gank.steps import press
from tests.posts import delete, edit, quote, say


@pytest.fixture
def art(narrator):
    return post_images.add(player=narrator.user, picture=picture(), alt="The map")


@pytest.fixture
def seen_by(narrator, tusk, grenadia, outsider, officer, visitor):
    everyone = narrator, tusk, grenadia, outsider, officer, visitor

    def names(url):
        seeing = (each for each in everyone if each.client.get(url).status_code == 200)
        return " ".join(str(each.user or "visitor") for each in seeing)

    return names


EVERYONE, MEMBERS = (
    "narrator tusk grenadia outsider officer visitor",
    "narrator tusk grenadia officer",
)


def set_public(campaign, narrator):
    campaigns.set_members_only(player=narrator.user, campaign=campaign, members_only=False)


def test_one_that_nothing_shows_is_its_owners_alone(art, seen_by):
    assert (seen_by(art.url), seen_by(art.small_url)) == ("narrator", "narrator")


def test_it_follows_its_campaign_and_is_cached_to_fight(
    campaign, scene, art, narrator, tusk, seen_by
):
    say(narrator, scene, art.tag)
    assert seen_by(art.url) == MEMBERS
    reply = tusk.client.get(art.url)
    assert (reply["Cache-Control"], reply["Vary"].count("Cookie")) == ("private, max-age=300", 1)

    set_public(campaign, narrator)
    assert seen_by(art.url) == EVERYONE
    reply = tusk.client.get(art.url)
    assert (reply["Cache-Control"], "Vary" in reply) == ("public, max-age=300", False)
    assert tusk.client.get(art.url, headers={"If-None-Match": reply["ETag"]}).status_code == 304


def test_a_refusal_is_never_cached(art, visitor):
    assert "no-store" in visitor.client.get(art.url)["Cache-Control"]


def test_in_a_whisper_it_is_for_those_who_heard(scene, art, narrator, tusk, seen_by):
    say(narrator, scene, art.tag, whisper=tusk.user.pk)
    assert seen_by(art.url) == "narrator tusk"


def test_in_a_handout_it_is_hidden_until_that_is_shown(campaign, art, narrator, seen_by):
    press(narrator.get(campaign).follow("Write a handout"), "Save", title="Map", text=art.tag)
    assert seen_by(art.url) == "narrator"
    press(narrator.get(Handout.objects.get()), "Show it to the table")
    assert seen_by(art.url) == MEMBERS


def test_an_invitation_shows_the_pitchs_picture(campaign, art, narrator, outsider, seen_by):
    press(settings_page(narrator, campaign), "Save", pitch=art.tag)
    joining.invite(player=narrator.user, campaign=campaign, invited=outsider.user)
    [image] = outsider.get(f"/gank/campaigns/{campaign.pk}/invitation/").select(".prose img")
    assert (image.get("src")[:15], seen_by(art.url)) == ("data:image/webp", MEMBERS)


def test_in_lore_it_is_public_until_the_lore_is_removed(tusk_reach, tusk, officer, seen_by):
    art = post_images.add(player=tusk.user, picture=picture(), alt="The coast")
    press(tusk.get(tusk_reach).follow("Edit"), "Save", text=art.tag)
    assert seen_by(art.url) == EVERYONE
    make_ruling(officer, tusk_reach, "Remove words", what=f"nation.lore:{tusk_reach.pk}")
    assert seen_by(art.url) == "tusk"


@pytest.mark.parametrize("change", ["hide", "delete", "edit"])
def test_it_goes_with_its_post_even_if_quoted(change, scene, art, narrator, tusk, officer, seen_by):
    post = say(narrator, scene, f"Here. {art.tag}")
    quote(tusk, post, "Thanks.")
    if change == "hide":
        make_ruling(officer, post, "Hide")
    elif change == "delete":
        delete(narrator, post)
    else:
        edit(narrator, post, "Here.")
    assert seen_by(art.url) == "narrator officer"


def test_knowing_its_address_does_not_open_it(campaign, scene, art, narrator, tusk, seen_by):
    say(narrator, scene, art.tag)
    membership.remove(player=narrator.user, campaign=campaign, member=tusk.user)
    talk = Forum.objects.get(slug="talk")
    thread = posting.start_thread(player=tusk.user, forum=talk, title="Look", text="Hi.").thread
    assert "not one that you can see" in tusk.get(thread).submit("Post", text=art.tag).error
    assert seen_by(art.url) == "narrator grenadia officer"


def test_a_deleted_one_is_kept_for_moderators_while_its_post_is_reported(
    scene, art, narrator, tusk, officer, seen_by
):
    post = say(narrator, scene, art.tag)
    press(tusk.get(f"/posts/{post.pk}/report/"), "Report it", text="That picture.")
    assert not narrator.get("/pictures/").confirm("Delete").select(".gallery li")
    scheduler.tick()
    assert seen_by(art.url) == "officer"
    answer(officer, Case.objects.get(), "dismiss")
    scheduler.tick()
    assert not PostImage.objects.exists()


def test_a_portrait_follows_its_sheet(campaign, brine, narrator, visitor, seen_by):
    portrait = Picture.objects.create(data=picture())
    assert seen_by(portrait.url) == ""
    Character.objects.filter(pk=brine.pk).update(picture=portrait)
    assert seen_by(portrait.url) == MEMBERS
    set_public(campaign, narrator)
    assert visitor.client.get(portrait.url)["Cache-Control"] == "public, max-age=300"
