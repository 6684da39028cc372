"""Each kind of form, tapped twice on a phone with half a second of latency."""

import time

import pytest
from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.tabs import PHONE, at_war


@pytest.fixture
def phone(new_tab):
    return lambda name, url: new_tab(**PHONE).sign_in(name).go(url)


def tap_twice(tab, button, sent=2):
    assert tab.slow_down().tap_twice(button) == sent
    expect(tab.page.locator(".notice.error, .errorlist, .errornote, li.error")).to_have_count(0)
    tab.slow_down(0)


def count(tab, selector, words):
    return tab.page.locator(selector, has_text=words).count()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_new_thread_and_a_reply(new_tab, scripts):
    tab, title = new_tab(**PHONE, java_script_enabled=scripts), f"Twice told {scripts}"
    tab.sign_in("tusk").go("/forums/talk/new/")
    tab.fill("Title", title)
    tab.fill("First post", "Once upon a time.")
    tap_twice(tab, "Start the thread")
    tab.fill("Your post", "And again.")
    tap_twice(tab, "Post", sent=1 if scripts else 2)
    expect(tab.page.locator(".post .prose")).to_have_text(["Once upon a time.", "And again."])
    expect(tab.page.locator("#id_text")).to_have_value("")
    assert count(tab.go("/forums/talk/"), ".listing li", title) == 1


def test_a_move(phone):
    tab = phone("tusk", "/")
    tab.follow("Tusk Reach v. Saltmarch")
    tab.fill("Defense Forces", "1000")
    tab.fill("Tell the story", "One volley only.")
    tap_twice(tab, "Attack", sent=1)
    assert count(tab, ".post .prose", "One volley only.") == 1
    expect(tab.page.locator("#id_text")).to_have_value("")


def test_a_character_its_purchase_and_its_swag(phone):
    tab = phone("officer", "/gank/characters/new/?build=bruiser")
    tab.fill("Name", "Twofold")
    tap_twice(tab, "Take this build")
    tab.page.get_by_text("Edit, train and more").click()
    tab.follow("Trade scores for abilities")
    tab.page.get_by_label("1 Skill Point (3").check()
    tab.press("Buy it")
    tap_twice(tab, "Confirm")
    assert count(tab, ".listing li", "Bought a Skill Point") == 1
    tab.follow("Give or drop")
    tab.press("Drop it for good")
    tap_twice(tab, "Confirm")
    tab.sees("is gone.")


def test_a_declaration_and_a_bare_button(phone):
    tab = phone("grenadia", "/jimothy/declare/?on=Tusk Reach")
    tap_twice(tab, "Declare war")
    tab.sees("Grenadia declares war on Tusk Reach")
    tap_twice(tab.open_options(), "Follow")
    tab.sees("You follow this thread.")


def test_a_moderators_confirmation(phone):
    tab = phone("governor", "/admin/")
    tab.follow("Extend every clock")
    tab.fill("Reason", "The ferry was late.")
    tab.press("Preview")
    tap_twice(tab, "Confirm")
    tab.sees("Done: “Extend every clock”", "body")
    assert count(tab.go("/rulings/"), ".slip", "The ferry was late.") == 1


def test_joining_and_leaving(new_tab):
    tab = new_tab(**PHONE).go("/accounts/signup/")
    tab.fill("Username", "doubler")
    for label in ("Password", "Password (again)"):
        tab.page.get_by_label(label, exact=True).fill(PASSWORD)
    tap_twice(tab, "Sign Up")
    tab.sees("doubler", ".you")
    tab.go("/accounts/delete/").fill("Type your name", "doubler")
    tab.fill("Password", PASSWORD)
    tap_twice(tab, "Delete it for good")
    tab.sees("Your account is deleted.")


def test_a_second_tap_after_the_live_page_has_heard_of_the_first(phone):
    tab = phone("sable", "/jimothy/")
    tab.follow("Old Harbour and Quillhaven v. Nightfold")
    tab.pick("Give your opponent 24 more hours")
    assert tab.slow_down(1500).tap_twice("Give your opponent", gap=2.5) == 1
    assert count(tab, ".headline", "another 24 hours") == 1


def test_a_switch_pressed_again_after_back_is_meant_again(phone):
    tab = phone("brine", "/threads/1/")
    tab.open_options().press("Follow")
    tab.open_options().press("Stop following")
    while "page" in tab.page.url:
        tab.page.go_back()
    tab.page.locator("#thread-options").evaluate("menu => menu.open = true")
    tab.press("Follow")
    expect(tab.open_options().page.get_by_role("button", name="Stop following")).to_be_visible()


@pytest.mark.parametrize("gap", [0.25, 0.5])
def test_a_second_tap_plays_nothing_on_the_next_page(new_tab, gap):
    names = (f"{side}land{int(gap * 100)}" for side in ("Tap", "Wait"))
    ours, theirs = at_war(
        lambda: new_tab(**PHONE, guards_taps=True), *names, forces=("1000", "1000")
    )
    ours.page.reload()
    ours.play("Attack")
    # Whatever the next page's layout, its button is where this one was.
    pinned = "#play { position: fixed; inset: auto 0 0; z-index: 9 }"
    theirs.page.route(
        "**/site.css*",
        lambda it: it.fulfill(body=it.fetch().text() + pinned, content_type="text/css"),
    )
    theirs.slow_down(0).page.reload()
    theirs.pick("Offer peace")
    for _ in range(2):
        theirs.page.touchscreen.tap(100, 830)
        time.sleep(gap)
    theirs.sees("offers peace", "#posts")
    time.sleep(0.2)
    assert count(theirs, ".post .headline", "damage to") == 1
    with theirs.sending():
        theirs.page.touchscreen.tap(100, 830)
    expect(theirs.page.locator(".post .headline", has_text="damage to")).to_have_count(2)
