from playwright.sync_api import expect

from tests.browser.tabs import at_war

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
    with tab.page.expect_navigation():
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
