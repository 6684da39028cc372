"""The whole story in order, as a page and as a file."""

from board.threads import posting
from gank.campaigns import chronicle
from tests.board.moderation.steps import make_ruling
from tests.gank.campaigns.steps import open_scene, say, start_fight
from tests.gank.steps import post_move
from tests.moves import make_move


def read(player, campaign):
    return player.get(campaign).follow("Read the chronicle")


def test_it_tells_the_story_in_order_and_nothing_else(
    campaign, scene, thug, narrator, tusk, grenadia, officer
):
    say(tusk.get(scene), "Brine spits.")
    say(tusk.get(scene), "Brine swears.")
    make_ruling(officer, scene.posts.last(), "Hide")
    say(grenadia.get(scene), "Off to lunch.", persona="")
    say(narrator.get(scene), "You smell smoke.", whisper=tusk.user.pk)
    post_move(narrator, scene, "Ask players to post")
    make_move(narrator, scene, "A week passes", "Nothing stirs.")
    post_move(narrator, scene, "Undo a reward, an effect or the passing of time")
    open_scene(campaign, narrator, title="At sea", text="Waves.")
    fight = start_fight(narrator, scene, thug)
    make_move(tusk, fight, "Attack", "Brine swings.")
    make_move(narrator, fight, "Yield", "He runs.")
    make_move(narrator, scene, "Close the scene", "They took ship.")

    page = read(tusk, campaign).follow("Include whispers")
    story = ["Fog", "spits", "smell smoke", "breaks out", "swings", "He runs", "took ship", "Waves"]
    assert sorted(story, key=page.text.index) == story
    left_out = ["swears", "lunch", "waits for", "A week passes", "Nothing stirs"]
    assert [each for each in left_out if each in page] == []
    assert "smoke" not in read(grenadia, campaign)

    file = page.follow("Download")
    assert 'filename="the-salt-road.html"' in file.response["Content-Disposition"]
    assert file.texts(".post") == page.texts(".post")
    assert not file.select("script, link, a[href^='/'], img[src^='/']")


def test_no_post_is_lost_or_repeated_between_passages(
    campaign, scene, thug, narrator, tusk, monkeypatch
):
    monkeypatch.setattr(chronicle, "POSTS_AT_ONCE", 3)
    lines = [f"Line {number}." for number in range(14)]
    for line in lines:
        posting.reply(player=narrator.user, thread_id=scene.pk, text=line, persona="narrator")
        if line == "Line 6.":
            start_fight(narrator, scene, thug)
    page = read(tusk, campaign)
    assert page.texts(".post .prose") == ["Fog rolls in.", *lines]
    assert len(page.select("main h2, main h3")) == 2


def test_whispers_are_left_out_unless_asked_for_and_are_then_marked(
    campaign, scene, narrator, tusk
):
    say(narrator.get(scene), "You smell smoke.", whisper=tusk.user.pk)
    say(narrator.get(scene), "Are you unwell?", whisper=tusk.user.pk, persona="")

    def with_its_file(page):
        return [
            (it.texts(".post .prose"), it.texts(".recipients"))
            for it in (page, page.follow("Download"))
        ]

    page = read(narrator, campaign)
    assert with_its_file(page) == [(["Fog rolls in."], [])] * 2
    whole = ["Fog rolls in.", "You smell smoke."], ["whispers to tusk and the narrators"]
    assert with_its_file(page.follow("Include whispers")) == [whole] * 2
