"""The main journeys for everyone: on a small phone, by keyboard, and with no JavaScript."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.test_rmb import check_a_war
from tests.jimothy.rmb.pastes import WAR

PHONE = {"width": 360, "height": 740}
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}  # a theme changes nothing else
PUBLIC = """
    / /accounts/signup/ /accounts/login/ /jimothy/ /gank/ /forums/jimothy/ /rules/jimothy/
    /rules/gank/ /search/?q=the /rulings/ /jimothy/regions/jimothy/
    /jimothy/nations/tusk_reach/embed/ /jimothy/regions/jimothy/embed/ /gank/characters/1/embed/
    /tournaments/ /tournaments/1/ /tournaments/2/ /tournaments/1/embed/ /tournaments/2/embed/
    /seasons/1/ /gank/campaigns/ /jimothy/audit/ /help/ /help/writing/
"""
OWN = """
    / /inbox/ /accounts/preferences/ /jimothy/found/ /jimothy/declare/ /jimothy/nations/tusk_reach/
    /gank/characters/new/ /gank/characters/1/ /gank/encounters/new/ /threads/1/
    /jimothy/opponents/
"""
OF_A_CHARACTER = "/gank/characters/1/ /gank/opponents/"
OF_A_CAMPAIGN = """
    members/ settings/ notes/ rules/ rules/edit/ catalogue/attribute/new/ catalogue/move/new/
    catalogue/state/new/ cast/new/ characters/new/ characters/copy/ scenes/new/ handouts/new/
    chronicle/
"""


def faults_of(tab, url):
    return faults_on(tab.go(url))


def faults_on(tab):
    url, faults = tab.page.url, []
    for theme, rules in (("dark", COLOURS), ("light", WCAG)):
        tab.page.emulate_media(color_scheme=theme)
        for each in Axe().run(tab.page, options=rules).response["violations"]:
            faults += [(url, theme, each["id"], node["html"]) for node in each["nodes"]]
    if tab.page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        faults.append((url, "scrolls sideways"))
    return faults


def fights_in(tab, forum):
    links = tab.go(f"/forums/{forum}/").page.locator(".listing a[href^='/threads/']").all()
    return {urlsplit(link.get_attribute("href")).path for link in links}


def test_pages_pass_axe_and_fit_a_small_phone(new_tab):
    tab = new_tab(viewport=PHONE)
    faults = [fault for url in PUBLIC.split() for fault in faults_of(tab, url)]
    for player, forum in (("tusk", "jimothy"), ("brine", "gank")):
        tab.page.context.clear_cookies()
        fights = fights_in(tab.sign_in(player), forum)
        assert len(fights) > 3
        urls = [*fights, *(OWN.split() if player == "tusk" else OF_A_CHARACTER.split())]
        faults += [fault for url in urls for fault in faults_of(tab, url)]
    assert faults == []


def test_a_campaigns_pages_pass_axe_and_fit_a_small_phone(new_tab):
    tab = new_tab(viewport=PHONE).sign_in("grenadia").go("/gank/campaigns/")
    tab.follow("The Dark Lighthouse")
    front, links = tab.page.url, tab.page.locator(".columns .listing a").all()
    listed = {urlsplit(link.get_attribute("href")).path for link in links}
    assert len(listed) > 6  # its threads, sheets and handouts
    new = tab.page.get_by_role("link", name="Continue reading").get_attribute("href")
    urls = [
        "/gank/campaigns/",
        front,
        new,
        *listed,
        *(front + end for end in OF_A_CAMPAIGN.split()),
    ]
    assert [fault for url in urls for fault in faults_of(tab, url)] == []


def test_an_rmbs_pages_pass_axe_and_fit_a_small_phone(new_tab):
    tab = new_tab(viewport=PHONE).sign_in("tusk")
    check_a_war(tab, WAR.replace("6 damage", "5 or 6 damage").replace("HP: 20", "HP: 19"))
    faults = faults_on(tab)
    tab.press("Attack for 6")
    tab.press("Count this war")
    faults += faults_on(tab)
    waiting = tab.page.url
    tab.page.context.clear_cookies()
    tab.sign_in("officer").go(waiting).follow("Say what this post is")
    urls = [tab.page.url, waiting, f"{waiting}nations/", "/jimothy/board-wars/1/"]
    assert faults + [fault for url in urls for fault in faults_of(tab, url)] == []


def test_an_organisers_pages_pass_axe_and_fit_a_small_phone(new_tab):
    tab = new_tab(viewport=PHONE).sign_in("officer")
    urls = ["/tournaments/", "/tournaments/2/", "/forums/jimothy/new-tournament/", "/seasons/new/"]
    assert [fault for url in urls for fault in faults_of(tab, url)] == []


@pytest.mark.parametrize(("game", "player"), [("jimothy", "tusk"), ("gank", "brine")])
def test_an_open_challenge_passes_axe_and_fits_a_small_phone(new_tab, game, player):
    tab, other = (new_tab(viewport=PHONE) for _ in range(2))
    tab.sign_in(player).go(f"/{game}/opponents/").press("Post an open challenge")
    url = tab.page.url
    faults = faults_on(tab) + faults_of(other, url) + faults_of(other, f"/{game}/")
    faults += faults_of(other.sign_in("grenadia"), url)
    tab.press("Withdraw it")
    assert faults + faults_of(other, url) == []


def test_a_phone_unfolds_the_whole_sheets(new_tab):
    tab = new_tab(viewport=PHONE).sign_in("brine").go("/gank/characters/1/")
    tab.page.get_by_text("Edit, train and more").click()
    tab.press("Practise now")
    figures = tab.page.locator("#panel").get_by_text("Skill Points").first
    expect(figures).to_be_hidden()
    tab.page.get_by_text("Stats, rules and terms").click()
    expect(figures).to_be_visible()


def test_sign_up_to_a_first_attack_with_no_javascript(new_tab):
    tab = new_tab(viewport=PHONE, java_script_enabled=False).sign_up("plain")
    tab.follow("Add your nation")
    tab.fill("Name", "Plainland")
    tab.press("Add the nation")
    tab.press("Practise now")
    tab.fill("Defense Forces", "9,400")
    tab.fill("Tell the story", "By post.")
    tab.press("Preview")
    tab.sees("9 damage", "#outcome")
    tab.press("Post the move")
    tab.sees("By post.", "#posts")

    tab.go("/gank/").follow("Make a character")
    tab.follow("Bruiser")
    tab.fill("Name", "Plain Jane")
    tab.press("Take this build as it is")
    tab.press("Practise now")
    tab.fill("Tell the story", "By hand.")
    tab.press("Post the move")
    tab.sees("By hand.", "#posts")


def tab_to(tab, selector):
    """Presses Tab until the focus gets there, and sees that it shows."""
    target = tab.page.locator(selector).last
    for _ in range(80):
        tab.page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            expect(target).not_to_have_css("outline-style", "none")
            return tab.page.keyboard
    raise AssertionError(f"The keyboard never reached {selector}")


def enter(tab, selector):
    keyboard = tab_to(tab, selector)
    with tab.page.expect_navigation():
        keyboard.press("Enter")


def test_sign_up_to_a_first_attack_by_keyboard(new_tab):
    tab = new_tab().go("/")
    enter(tab, "a:text('Sign up and play')")
    for field, value in (("username", "keys"), ("password1", PASSWORD), ("password2", PASSWORD)):
        tab_to(tab, f"[name={field}]").type(value)
    enter(tab, "button:has-text('Sign Up')")
    enter(tab, "a:has-text('Add your nation')")
    tab_to(tab, "[name=name]").type("Keyland")
    enter(tab, "button:has-text('Add the nation')")
    enter(tab, "button:has-text('Practise now')")
    tab_to(tab, ".choice:first-of-type [name$=defense_forces] >> visible=true").type("12000")
    tab.sees("12 damage", "#outcome")
    tab_to(tab, "#id_text").type("Not a mouse was stirring.")
    tab_to(tab, "#play").press("Enter")
    tab.sees("Not a mouse was stirring.", "#posts")
