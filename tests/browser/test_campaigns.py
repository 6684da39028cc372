"""A campaign on phones. In the demo, grenadia narrates a private one for brine and sable."""

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import PHONE

PRIVATE, SCENE = "The Dark Lighthouse", "The lamp room"


@pytest.fixture
def in_the_scene(new_tab):
    def arrive(name):
        tab = new_tab(**PHONE).sign_in(name).go("/gank/campaigns/")
        tab.follow(PRIVATE)
        scene = tab.page.get_by_role("link", name=SCENE).first.get_attribute("href")
        with tab.page.expect_response("**/stream/**"):
            return tab.go(scene)

    return arrive


def say(tab, text, whisper_to=None):
    tab.page.locator("#id_text").fill(text)
    if whisper_to:
        tab.page.locator(".whispering summary").tap()
        tab.page.locator(".whispering").get_by_label(whisper_to).check()
    with tab.sending():
        tab.page.locator("#say").tap()
    tab.sees(text, "#posts")


def test_a_narrator_starts_a_campaign_and_opens_a_scene(new_tab):
    tab = new_tab(**PHONE).sign_in("tusk").go("/")
    tab.follow("Campaigns")
    tab.fill("Name of the campaign", "The Salt Road")
    assert tab.slow_down().tap_twice("Start the campaign") == 2
    tab.slow_down(0).sees("Members only")
    tab.follow("Open a scene")
    tab.fill("Title", "The quay")
    tab.fill("Set the scene", "Fog rolls in.")
    tab.press("Open the scene")
    tab.sees("Fog rolls in.", "#posts")
    tab.sees("Anyone may post", "#panel")
    expect(tab.go("/gank/campaigns/").page.get_by_role("link", name="Salt Road")).to_have_count(1)


def test_a_private_scene_is_live_and_a_whisper_reaches_only_its_recipient(in_the_scene):
    narrator, recipient, other = map(in_the_scene, ("grenadia", "brine", "sable"))
    for tab in (recipient, other):
        tab.page.route("**/updates/*", lambda route: route.abort())  # so that a stream brings it

    say(narrator, "The rope creaks.")
    for tab in (recipient, other):
        tab.sees("The rope creaks.", "#posts")

    say(narrator, "One strand is left.", whisper_to="brine")
    recipient.sees("One strand is left.", "#posts")
    expect(other.page.locator(".post").last).to_have_text("Someone whispers.")
    assert "strand" not in other.page.content()


def button(tab):
    return tab.page.locator("#say")


def test_the_button_names_who_will_read_and_a_reply_whispers_back(in_the_scene):
    narrator, recipient = map(in_the_scene, ("grenadia", "brine"))
    expect(button(recipient)).to_have_accessible_name("Post only members can read")
    say(narrator, "Look up.", whisper_to="brine")
    recipient.sees("Look up.", "#posts")
    with recipient.page.expect_navigation():
        recipient.page.get_by_role("link", name="Reply").last.tap()
    expect(button(recipient)).to_have_accessible_name("Whisper for the narrators")
    ticks = recipient.page.locator(".whispering")
    ticks.get_by_label("sable").check()
    expect(button(recipient)).to_have_accessible_name("Whisper for sable and the narrators")
    ticks.get_by_label("The narrators").tap()
    expect(button(recipient)).to_have_accessible_name("Whisper for sable and the narrators")
    ticks.get_by_label("sable").uncheck()
    ticks.get_by_label("The narrators").uncheck()
    expect(button(recipient)).to_have_accessible_name("Post only members can read")


def test_a_draft_begun_by_quoting_a_whisper_stays_a_whisper(in_the_scene):
    narrator, recipient, other = map(in_the_scene, ("grenadia", "brine", "sable"))
    say(narrator, "Look down.", whisper_to="brine")
    scene, text = recipient.page.url, recipient.page.locator("#id_text")
    recipient.sees("Look down.", "#posts")
    with recipient.page.expect_navigation():
        recipient.page.get_by_role("link", name="Quote").last.tap()
    recipient.page.wait_for_url("**reply=**")
    text.fill("I have the key.")
    for url in (recipient.page.url, scene):
        recipient.go("/").go(url).sees("This is your unsent whisper")
        expect(button(recipient)).to_have_accessible_name("Whisper for the narrators")
    recipient.press("Whisper")
    narrator.sees("I have the key.", "#posts")
    assert "the key" not in other.go(scene).page.content()


def test_a_whisper_whose_recipient_now_narrates_is_restored_as_a_whisper(in_the_scene):
    narrator, writer = map(in_the_scene, ("grenadia", "sable"))
    writer.page.locator(".whispering summary").tap()
    writer.page.locator(".whispering").get_by_label("brine").check()
    writer.page.locator("#id_text").fill("Between us.")
    narrator.go("/gank/campaigns/").follow(PRIVATE)
    narrator.follow("Members")
    narrator.page.locator("form:has([value=appoint])", has_text="brine").locator(
        "[value=appoint]"
    ).tap()
    narrator.press("Confirm")
    writer.page.reload()
    writer.sees("has left or now narrates")
    expect(writer.page.locator("#id_text")).to_have_value("Between us.")
    expect(button(writer)).to_have_accessible_name("Whisper for the narrators")


def test_a_removed_members_open_page_gets_no_more_posts(in_the_scene):
    narrator, kept, removed = map(in_the_scene, ("grenadia", "brine", "sable"))
    members = narrator.another().go("/gank/campaigns/")
    members.follow(PRIVATE)
    members.follow("Members")
    members.press("Remove sable")
    members.press("Confirm")

    say(narrator, "Now that she has gone.")
    kept.sees("Now that she has gone.", "#posts")
    with removed.page.expect_response("**/updates/*") as poll:  # the stream has been shut
        pass
    assert poll.value.status == 404
    assert "she has gone" not in removed.page.content()
    assert removed.page.reload().status == 404


def test_a_narrator_runs_a_challenge_and_a_fight_that_ends_in_talk(new_tab):
    """In the demo, sable narrates a campaign whose one villain is a goose."""
    narrator = new_tab(**PHONE).sign_in("sable").go("/gank/campaigns/")
    narrator.follow("The Slow Post")
    narrator.follow("The first letter")
    narrator.pick("Set a challenge")
    narrator.page.locator("#picked").get_by_label("Pip Tarrow").uncheck()
    narrator.play("Set a challenge", "The bridge sways.")
    player = new_tab(**PHONE).sign_in("tusk").go("/inbox/")
    player.follow("Face the challenge")
    player.pick("Face the challenge as Marrow", "Face the challenge")
    player.page.locator("#id_text").fill("Marrow walks on.")
    player.press("Face the challenge")
    narrator.sees("Post in the scene", "#moves")

    narrator.pick("Start a fight")
    narrator.sees("Likely winners", "#outcome")
    with narrator.page.expect_navigation():
        narrator.page.locator("#play").click()
    player.go("/inbox/").follow("Take your turn")
    player.pick("Try a stunt", "Propose the stunt")
    player.page.get_by_label("Clash").locator("visible=true").select_option("none")
    player.page.get_by_label("Effect", exact=True).select_option("leave")
    player.page.locator("#id_text").fill("Marrow offers the goose a job.")
    player.press("Propose the stunt")
    narrator.play("Accept Marrow’s stunt", "The goose has always wanted a cap.")
    player.sees("The Toll Goose yields", "#posts")
    player.sees("Victory for Marrow and Pip Tarrow")


def test_the_reason_for_a_posted_undo_does_not_come_back_as_a_draft(in_the_scene):
    narrator = in_the_scene("grenadia")
    narrator.follow("The party v.")
    narrator.pick("Undo the last turn")
    narrator.fill("Reason", "Too soon.")
    narrator.press("Undo the last turn")
    narrator.sees("Too soon.", "#posts")
    assert narrator.page.evaluate("Object.keys(localStorage).filter(k => /^draft/.test(k))") == []
