"""A war from the regional message board, on a phone."""

from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.tabs import PHONE
from tests.jimothy.rmb.pastes import WAR


def check_a_war(tab, posts, other="Grenadia"):
    tab.go("/jimothy/").follow("Check a war")
    tab.fill("The posts", posts)
    tab.fill("One side", "Tusk Reach")
    tab.fill("The other side", other)
    tab.press("Check the war")


def test_a_visitor_settles_a_post_signs_in_and_has_the_war_counted_once(new_tab):
    tab = new_tab(**PHONE)
    check_a_war(tab, WAR.replace("6 damage", "5 or 6 damage"))
    tab.press("Attack for 6")
    tab.press("Sign in to count it")
    tab.page.locator("[name=login]").fill("tusk")
    tab.fill("Password", PASSWORD)
    tab.press("Sign In")
    tab.sees("Victory for Tusk Reach", "#finding")
    assert tab.slow_down().tap_twice("Count this war") == 2
    tab.sees("grenadia has yet to answer")

    other = new_tab(**PHONE).sign_in("grenadia").go("/inbox/")
    other.follow("Tusk Reach v. Grenadia")
    assert other.slow_down().tap_twice("Confirm the war") == 2
    other.sees("Tusk Reach is now level 2")
    expect(other.page.locator(".notice.error")).to_have_count(0)


def test_the_verdict_on_a_stranger_is_on_the_first_screen(new_tab):
    tab = new_tab(**PHONE)
    check_a_war(tab, WAR.replace("Grenadia", "Far Isle"), other="Far Isle")
    expect(tab.page.locator("#finding .verdict")).to_be_in_viewport(ratio=1)
