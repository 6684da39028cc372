import re

import httpx
import pytest
from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.tabs import PHONE, at_war

WORDS = "Half a paragraph, and not to be lost."


def test_a_draft_keeps_to_its_thread_and_goes_once_it_is_posted(new_tab):
    tab = new_tab().sign_in("tusk").go("/threads/1/")
    box = tab.page.locator("#id_text")
    box.fill(WORDS)
    tab.go("/threads/2/")
    expect(box).to_have_value("")
    tab.go("/threads/1/")
    expect(box).to_have_value(WORDS)
    tab.press("Post")
    tab.sees(WORDS, "#posts")
    expect(box).to_have_value("")


def test_a_draft_survives_a_refused_move(new_tab):
    tab, _ = at_war(new_tab, "Draftland", "Inkmoor")
    box = tab.page.locator("#id_text")
    box.fill(WORDS)
    tab.fill("Defense Forces", "plenty")
    with tab.sending():
        tab.page.locator("#play").click()
    tab.sees("Your text is kept below")
    tab.go("/").follow("Draftland v. Inkmoor")
    expect(box).to_have_value(WORDS)


def test_a_draft_survives_an_expired_sign_in_and_is_shown_to_nobody_else(new_tab):
    tab = new_tab().sign_in("sable").go("/threads/1/")
    box = tab.page.locator("#id_text")
    box.fill(WORDS)
    tab.page.context.clear_cookies(name="sessionid")
    tab.press("Post")
    tab.sees("You are not signed in")
    tab.sign_in("brine").go("/threads/1/")
    expect(box).to_have_value("")
    tab.page.context.clear_cookies(name="sessionid")
    tab.sign_in("sable").go("/threads/1/")
    expect(box).to_have_value(WORDS)


@pytest.fixture
def writer(new_tab, request):
    """A new player on a phone, in a thread of their own."""
    tab = new_tab(**PHONE).sign_up(f"writer{abs(hash(request.node.name))}").go("/forums/talk/new/")
    tab.fill("Title", "A thread")
    tab.fill("First post", "The opening.")
    tab.press("Start the thread")
    tab.thread = tab.page.url.partition("#")[0]
    return tab


def box(tab):
    return tab.page.locator("#id_text")


def posts(tab):
    return tab.page.locator(".post .prose")


def test_a_restored_draft_says_so_and_can_be_discarded_and_got_back(writer):
    box(writer).fill(WORDS)
    writer.page.reload()
    writer.sees("This is your unsent draft")
    for button, value in (("Discard it", ""), ("Undo", WORDS), ("Discard it", "")):
        writer.page.get_by_role("button", name=button).click()
        expect(box(writer)).to_have_value(value)
    writer.go(writer.thread).page.wait_for_load_state("load")
    expect(box(writer)).to_have_value("")


@pytest.mark.parametrize("opened_first", [True, False])
def test_a_short_post_from_one_tab_leaves_the_others_draft(writer, opened_first):
    other = writer.another().go(writer.thread)
    box(writer).fill(WORDS)
    if not opened_first:
        expect(box(other.go(writer.thread))).to_have_value(WORDS)
    box(other).fill("Back soon.")
    other.press("Post")
    other.sees("You have an unsent draft")
    writer.page.reload()
    expect(box(writer)).to_have_value(WORDS)


def test_a_draft_carried_on_in_a_new_tab_does_not_come_back(writer):
    box(writer).fill(WORDS)
    other = writer.another().go(writer.thread)
    expect(box(other)).to_have_value(WORDS)
    box(other).fill(f"{WORDS} The rest.")
    other.press("Post")
    other.page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('draft'))")


def test_a_draft_posted_from_one_tab_is_gone_from_the_other(writer):
    box(writer).fill(WORDS)
    other = writer.another().go(writer.thread)
    expect(box(other)).to_have_value(WORDS)
    other.press("Post")
    writer.sees("That draft has been posted.")
    expect(box(writer)).to_have_value("")


def test_a_draft_whose_reply_was_lost_is_not_offered_again(writer):
    def lose_the_reply(route):
        headers = route.request.all_headers()
        httpx.post(writer.thread, content=route.request.post_data, headers=headers, trust_env=False)
        route.abort()

    box(writer).fill(WORDS)
    writer.page.route(writer.thread, lose_the_reply, times=1)
    with writer.page.expect_event("requestfailed"):
        writer.page.locator("#say").click()
    other = writer.another().go(writer.thread)
    other.page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('draft'))")
    expect(posts(other)).to_have_text(["The opening.", WORDS])
    expect(box(other)).to_have_value("")


def test_words_typed_on_after_the_sign_in_ran_out_are_kept(writer):
    name = writer.page.locator(".you a").last.inner_text()
    box(writer).fill(WORDS)
    writer.page.context.clear_cookies(name="sessionid")
    writer.press("Post")
    box(writer).fill(f"{WORDS} And more.")
    expect(box(writer.sign_in(name).go(writer.thread))).to_have_value(f"{WORDS} And more.")


def test_preview_says_when_it_cannot_and_works_after_signing_in_again(writer):
    name = writer.page.locator(".you a").last.inner_text()
    preview = writer.page.get_by_role("button", name="Preview")
    box(writer).fill(WORDS)
    writer.page.context.set_offline(True)
    preview.click()
    writer.sees("cannot be reached")
    writer.page.locator("#say").click()
    writer.page.context.set_offline(False)
    writer.page.context.clear_cookies(name="sessionid")
    writer.another().sign_in(name)
    preview.click()
    writer.sees(WORDS, "#prose-preview")
    writer.press("Post")
    expect(posts(writer)).to_have_text(["The opening.", WORDS])
    writer.faults[:] = [each for each in writer.faults if not each.startswith("htmx:")]  # offline


def test_a_quotation_is_added_once_and_is_no_draft_after_it_is_posted(writer):
    writer.follow("Quote")
    expect(box(writer)).to_have_value(re.compile("The opening"))
    box(writer).fill("[quote]The[/quote] Indeed.")
    writer.page.reload()
    expect(box(writer)).to_have_value("[quote]The[/quote] Indeed.")
    writer.press("Post")
    writer.page.go_back()
    writer.page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('draft'))")
    expect(box(writer)).to_have_value("")


def test_an_abandoned_edit_does_not_hide_a_newer_saved_one(writer, new_tab):
    name = writer.page.locator(".you a").last.inner_text()
    writer.follow("More about post 1")
    writer.follow("Edit")
    box(writer).fill("An abandoned edit.")
    elsewhere = new_tab().sign_in(name).go(writer.page.url)
    box(elsewhere).fill("The newer text.")
    elsewhere.press("Save")
    writer.page.reload()
    writer.sees("“An abandoned edit.”")
    expect(box(writer)).to_have_value("The newer text.")
    writer.page.get_by_role("button", name="Use it").click()
    expect(box(writer)).to_have_value("An abandoned edit.")


def test_a_title_and_a_build_outlive_a_reload(writer):
    writer.go("/forums/talk/new/").fill("Title", "Kept too")
    writer.page.reload()
    expect(writer.page.get_by_label("Title")).to_have_value("Kept too")
    writer.go("/gank/characters/new/").fill("Name", "Halfmade")
    writer.fill("Mind", "12")
    for leave in (writer.page.reload, lambda: (writer.go("/"), writer.page.go_back())):
        leave()
        expect(writer.page.locator("#id_mind")).to_have_value("12")
        expect(writer.page.locator("#count b").first).to_have_text("18")
    writer.follow("Bruiser")
    expect(writer.page.locator("#id_name")).to_have_value("Halfmade")
    writer.sees("You have an unsent draft")


def test_a_moderators_reason_is_a_draft_too(new_tab):
    tab = new_tab(**PHONE).sign_in("officer").go("/admin/")
    tab.follow("Extend every clock")
    tab.fill("Reason", WORDS)
    tab.page.reload()
    expect(tab.page.get_by_label("Reason")).to_have_value(WORDS)


def test_a_draft_that_the_first_release_kept_is_restored(new_tab):
    tab = new_tab().sign_in("governor")
    tab.page.evaluate("words => localStorage.setItem('draft:1:/threads/1/', words)", WORDS)
    expect(box(tab.go("/threads/1/"))).to_have_value(WORDS)


def test_deleting_an_account_takes_its_drafts(writer):
    name = writer.page.locator(".you a").last.inner_text()
    box(writer).fill(WORDS)
    writer.go("/accounts/delete/").fill("Type your name", name)
    writer.fill("Password", PASSWORD)
    writer.press("Delete it for good")
    assert WORDS not in writer.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_draft_comes_back_under_its_own_move_even_after_a_sign_in_ran_out(new_tab):
    tab = new_tab(**PHONE).sign_in("grenadia").go("/")
    tab.follow("Nightfold v. Grenadia")
    url = tab.page.url
    tab.pick("Propose stakes")
    tab.page.locator(".typed:visible").fill("A sonnet.")
    box(tab).fill(WORDS)
    tab.page.context.clear_cookies(name="sessionid")
    tab.press("Propose stakes")
    tab.sign_in("grenadia").go(url).sees("Propose stakes", "#play")
    expect(tab.page.locator(".typed:visible")).to_have_value("A sonnet.")
    expect(box(tab)).to_have_value(WORDS)
    tab.faults[:] = [each for each in tab.faults if "Status Error Code 403" not in each]


def test_discarding_in_one_tab_leaves_the_draft_in_the_tab_that_wrote_it(writer):
    box(writer).fill(WORDS)
    other = writer.another().go(writer.thread)
    other.page.get_by_role("button", name="Discard it").click()
    other.page.wait_for_function("Object.keys(localStorage).some((key) => key.includes('draft'))")
    writer.page.reload()
    expect(box(writer)).to_have_value(WORDS)


def test_half_a_post_is_not_offered_once_another_tab_has_finished_and_posted_it(writer):
    box(writer).fill(WORDS)
    other = writer.another().go(writer.thread)
    expect(box(other)).to_have_value(WORDS)
    box(other).press("End")
    box(other).press_sequentially(" The rest.")
    other.press("Post")
    writer.sees("That draft has been posted.")
    expect(box(writer)).to_have_value("")
