from playwright.sync_api import expect

from tests.browser.tabs import PHONE
from tests.server import eventually


def test_a_tournaments_page_is_live_on_a_phone(new_tab):
    officer = new_tab(**PHONE).sign_in("officer").go("/tournaments/")
    officer.follow("Open one in Jimothy")
    officer.fill("Name", "The Turnip Trophy")
    officer.page.get_by_label("Knockout").check()
    officer.press("Open it for entries")
    officer.press("Enter Inkwell")

    tusk = new_tab(**PHONE).sign_in("tusk")
    tusk.page.clock.install()
    tusk.go(officer.page.url).press("Enter Puffin Rock")

    def soon_sees(words, within):
        tusk.page.clock.fast_forward(15_000)
        tusk.sees(words, within)

    officer.follow("Change its terms")
    officer.fill("Hours for a turn", 5)
    officer.press("Save")
    soon_sees("A turn has 5 hours", "#rules")

    officer.press("Start it now")
    officer.press("Confirm")
    soon_sees("Go to your fight", "#standing")

    officer.press("Withdraw Inkwell")
    officer.press("Confirm")
    # Its last fight reads "Won by" a moment before the tournament itself does.
    eventually(lambda: 'class="verdict"' in officer.page.request.get(officer.page.url).text())
    soon_sees("Won by Puffin Rock", "#standing .verdict")
    expect(tusk.page.get_by_role("button", name="Withdraw")).to_have_count(0)
