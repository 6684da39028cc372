"""From an empty site to a member's first attack, on phones."""

import re

import pytest
from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.tabs import PHONE
from tests.browser.test_access import PHONE as SMALL
from tests.browser.test_access import faults_on
from tests.originals import migrated
from tests.pictures import flat
from tests.server import Server

ROSTER = "Nation\tLevel\tWins\tLosses\tDefense Forces\n" + "".join(
    f"Island {number}\t{1 + number % 4}\t{number % 7}\t2\t{6000 + 50 * number}\n"
    for number in range(1, 61)
)


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    with Server(migrated(tmp_path_factory.mktemp("site"))) as server:
        yield server
    assert "Traceback" not in server.output


def set_passwords(tab):
    for field in tab.page.locator("[type=password]").all():
        field.fill(PASSWORD)


def set_up(governor, check):
    governor.fill("Username", "margin")
    set_passwords(governor)
    governor.fill("Home region", "The Long Isles")
    governor.press("Open the site")
    governor.follow("Name your site")
    governor.fill("Name", "The Long Isles at War")
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": flat((300, 300), "PNG")}
    governor.page.get_by_label("Logo").set_input_files(logo)
    governor.fill("Accent colour", "#ffd400")
    governor.fill("Front-page text", "Sixty islands, and not one at peace.")
    governor.fill("Link to your region", "nationstates.net/region=the_long_isles")
    check(governor)
    governor.press("Save")
    governor.follow("Choose its games")
    governor.page.get_by_label("Gank").uncheck()
    governor.press("Save")
    governor.follow("Write your own rules")
    governor.fill("Text", "No war is declared on a Sunday.")
    governor.press("Save")
    governor.follow("Choose who may sign up")
    governor.page.get_by_label("invitation link").check()
    governor.press("Save")
    check(governor)
    governor.follow("Back to the to-do list")
    governor.follow("Move your region in")
    governor.fill("Paste the rows", ROSTER)
    governor.press("Preview")
    governor.press("Import them")
    check(governor)
    return governor.page.get_by_label("Message with the move-in link").input_value().split()[-1]


def claim(tab, link, nation):
    tab.go(link).follow(re.compile(f"^{nation}$"))
    set_passwords(tab)
    tab.press("It is mine")
    return tab


def test_a_region_moves_in(new_tab, site):
    def phone():
        return new_tab(**PHONE | {"viewport": SMALL})

    def check(tab):
        assert faults_on(tab) == []

    governor = phone().go(re.search(r"http\S+/setup/\S+", site.output)[0])
    link = set_up(governor, check)
    stranger = phone().go("/")
    stranger.sees("Sixty islands")
    check(stranger)
    stranger.follow("How to join")
    stranger.sees("is by invitation")
    stranger.follow("Pick it from the roster")
    check(stranger)
    stranger.go("/rules/jimothy/").sees("No war is declared on a Sunday.")

    ours, theirs = (claim(phone(), link, nation) for nation in ("Island 4", "Island 8"))
    check(ours)
    for _ in range(2):
        governor.go("/inbox/").follow(re.compile("claims Island"))
        governor.press("Confirm that it is theirs")
        governor.press(re.compile("^Confirm$"))
    ours.go("/inbox/").follow("Island 4 is yours")
    ours.follow("Find an opponent")
    ours.press(re.compile("^Challenge"))
    theirs.go("/").follow("Answer the declaration")
    theirs.play("Accept the war")
    ours.play("Attack", "The first shot.")
    theirs.sees("6 damage to Island 8")
    for url in ("/players/", "/pages/privacy/", "/jimothy/regions/the_long_isles/news/"):
        check(ours.go(url))
    expect(ours.page.locator("#wars-under-way")).to_contain_text("Island 4 against Island 8")
