"""Who will read a post is what its button said."""

from board.models import Forum, Post
from board.threads import posting
from gank.campaigns import membership
from gank.campaigns import services as campaigns
from tests.gank.campaigns.steps import seat
from tests.gank.steps import press
from tests.posts import edit, quote, quoted_text, say

SECRET = "Do not tell the rest of the party about the key."


def ticked(page):
    return [
        box.getparent().text_content().strip() for box in page.select("[name=whisper][checked]")
    ]


def set_public(campaign, narrator, is_public=True):
    campaigns.set_members_only(player=narrator.user, campaign=campaign, members_only=not is_public)


def test_the_buttons_say_who_will_read(campaign, scene, narrator, tusk):
    labels = "#play .readers, #say > .readers"
    assert tusk.get(scene).texts(labels) == ["only members can read"] * 2
    set_public(campaign, narrator)
    assert tusk.get(scene).texts(labels) == ["anyone can read"] * 2
    whisper = say(narrator, scene, SECRET, whisper=tusk.user.pk)
    assert narrator.get(f"/posts/{whisper.pk}/edit/").texts(".readers") == [
        "for tusk and the narrators"
    ]


def test_a_post_for_members_is_not_posted_once_everyone_can_read(campaign, scene, narrator, tusk):
    page = tusk.get(scene)
    set_public(campaign, narrator)
    page = page.submit(page.texts("#say")[0], text=SECRET)
    assert "Now: anyone can read" in page.error
    assert page.submit(page.texts("#say")[0]).texts(".prose")[-1] == SECRET


def test_sharing_words_with_a_whisper_makes_no_whisper(scene, narrator, tusk, grenadia):
    say(tusk, scene, SECRET, whisper=0)
    public = say(grenadia, scene, "I wave to the rest of the party about noon.")
    assert not quote(narrator, public, "They wave back.").is_whisper


def test_however_old_a_whisper_is_it_is_not_quoted_in_the_open(scene, narrator, tusk):
    whisper = say(narrator, scene, SECRET, whisper=tusk.user.pk)
    later = (
        Post(thread=scene, number=number, version=0, author=narrator.user, is_whisper=True)
        for number in range(1000, 1250)
    )
    Post.objects.bulk_create(later)
    page = tusk.get(scene)
    assert (
        "quotes a whisper"
        in page.submit(page.texts("#say")[0], text=quoted_text(tusk, whisper)).error
    )


def test_an_edit_cannot_bring_a_whisper_into_the_open(scene, narrator, tusk):
    whisper, post = say(narrator, scene, SECRET, whisper=tusk.user.pk), say(tusk, scene, "Hm.")
    page = tusk.get(f"/posts/{post.pk}/edit/").submit("Save", text=quoted_text(tusk, whisper))
    assert "quotes a whisper" in page.error


def test_reply_on_a_whisper_goes_to_the_same_people(campaign, scene, tusk, grenadia, outsider):
    seat(campaign, outsider)
    say(tusk, scene, SECRET, whisper=grenadia.user.pk)
    page = grenadia.get(scene).follow("Reply")
    assert (ticked(page), page.typed) == (["The narrators", "tusk"], "")
    press(page, page.texts("#say")[0], text="My lips are sealed.")
    assert ["sealed" in each.get(scene) for each in (tusk, outsider)] == [True, False]


def test_a_whisper_to_someone_who_has_left_comes_back_as_a_whisper(
    campaign, scene, narrator, tusk, grenadia
):
    page = tusk.get(scene)
    membership.remove(player=narrator.user, campaign=campaign, member=grenadia.user)
    page = page.submit(page.texts("#say")[0], text=SECRET, whisper=grenadia.user.pk)
    assert ("no longer a member" in page.error, ticked(page)) == (True, ["The narrators"])


def test_search_marks_a_whisper(scene, narrator, tusk):
    say(narrator, scene, "The key is under the mat.")
    say(narrator, scene, SECRET, whisper=tusk.user.pk)
    results = tusk.get("/search/?q=key").select("#results li")
    assert [[badge.text for badge in each.cssselect(".badge")] for each in results] == [
        ["Whisper"],
        [],
    ]


def test_a_narrator_reads_earlier_versions_and_another_member_does_not(
    scene, narrator, tusk, grenadia
):
    post = say(tusk, scene, SECRET)
    edit(tusk, post, "Nothing.")
    assert [SECRET in each.get(f"/posts/{post.pk}/") for each in (narrator, grenadia)] == [
        True,
        False,
    ]


def test_a_members_only_post_is_quoted_outside_only_while_it_is_public(
    campaign, scene, narrator, tusk, visitor
):
    talk = Forum.objects.get(slug="talk")
    outside = posting.start_thread(player=tusk.user, forum=talk, title="Look", text="Hi.").thread
    text = quoted_text(tusk, say(narrator, scene, SECRET))
    assert "members-only post" in tusk.get(outside).submit("Post", text=text).error
    set_public(campaign, narrator)
    say(tusk, outside, text)
    for is_public in (False, True):
        set_public(campaign, narrator, is_public)
        assert (SECRET in visitor.get(outside)) == is_public
