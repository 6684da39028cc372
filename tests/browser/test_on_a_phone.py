"""What only a real browser at a phone's size shows."""

import pytest
from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.tabs import PHONE, at_war, place_of


@pytest.fixture
def new_phone(new_tab):
    return lambda **options: new_tab(**PHONE, **options)


def test_an_order_is_cancelled_in_one_tap_while_two_orders_run(new_phone):
    ours, theirs = at_war(new_phone, "Tickerland", "Tockerland", forces=("0", "0"))
    theirs.play("Keep attacking for me")
    ours.page.reload()
    ours.play("Keep attacking for me")
    cancel = ours.slow_down().page.get_by_role("button", name="Cancel the order")
    place, turns = place_of(cancel), ours.page.locator(".post")
    expect(turns.nth(5)).to_be_attached()  # so that the page is long enough to scroll
    ours.page.locator("#id_text").tap()
    top = ours.page.locator("#id_text").bounding_box()["y"]
    expect(turns.nth(turns.count() + 4)).to_be_attached()
    assert place_of(cancel) == place
    assert ours.page.locator("#id_text").bounding_box()["y"] == pytest.approx(top, abs=3)
    with ours.page.expect_navigation():
        cancel.tap()
    expect(ours.page.locator("#orders form, .notice.error")).to_have_count(0)


def test_the_button_names_the_picked_move_before_the_server_has_answered(new_phone):
    tab = new_phone().sign_in("tusk").go("/")
    tab.follow("Tusk Reach v. Saltmarch")
    tab.page.route("**/composer/", lambda route: None)
    tab.pick("Surrender")


def test_suggestions_add_to_each_other(new_phone):
    tab = new_phone().sign_in("tusk").go("/jimothy/declare/")
    first, second, *_ = tab.page.locator(".suggestions a").all()
    for suggestion in (first, second, first):
        suggestion.tap()
    names = f"{first.inner_text()}, {second.inner_text()}"
    expect(tab.page.locator("#id_enemies")).to_have_value(names)


def test_the_builders_button_opens_the_section_that_is_at_fault(new_phone):
    tab = new_phone().sign_in("brine").go("/gank/characters/new/")
    tab.fill("Name", "Overreach")
    section = tab.page.get_by_text("Common Attributes")
    section.tap()
    tab.fill("Agility (", "31")
    section.tap()
    tab.page.get_by_role("button", name="Make the character").tap()
    expect(tab.page.locator("[name=buy-agility]")).to_be_focused()


def test_too_large_a_picture_is_refused_before_it_is_sent(new_phone):
    tab = new_phone().sign_in("tusk").go("/jimothy/nations/tusk_reach/edit/")
    flag = tab.page.locator("#id_flag")
    flag.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": bytes(31 * 2**20)})
    assert flag.evaluate("input => input.validationMessage") == "A picture is at most 30 MB."


def test_catching_up_loads_the_posts_that_were_missed(new_phone):
    tab = new_phone().sign_in("sable").go("/forums/talk/new/")
    tab.fill("Title", "Busy")
    tab.fill("First post", "One.")
    tab.press("Start the thread")
    url = tab.page.url.partition("#")[0]
    tab.go("/").go(f"{url}?page=1#composer")
    tab.page.route("**/{stream,updates}/**", lambda route: route.abort())
    tab.page.reload()
    form = {
        "csrfmiddlewaretoken": tab.page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    }
    for number in range(22):
        tab.page.request.post(url, form=form | {"text": f"Reply {number}.", "once": "x"})
    tab.page.unroute_all()
    tab.follow("Catch up")
    tab.sees("Reply 21.")


def test_a_sheet_left_open_offers_rest_when_its_fight_ends(new_phone):
    sable = new_phone().sign_in("sable").go("/gank/encounters/new/?on=Pip Tarrow")
    sable.page.get_by_label("Lasting").check()
    sable.press("Open the encounter")
    pip = new_phone().sign_in("grenadia").go(sable.page.url)
    pip.play("Accept the invitation")
    sable.go("/gank/characters/2/").sees("cannot rest")
    pip.play("Yield")
    expect(sable.page.get_by_role("button", name="Rest")).to_be_visible()


def test_header_links_take_a_thumb_and_the_scoreboard_a_long_name(new_phone):
    tab, _ = at_war(new_phone, "Wwestmarchshire", "Mmountainholdia")
    assert (
        min(link.bounding_box()["height"] for link in tab.page.locator(".masthead a").all()) >= 44
    )
    for name in tab.page.locator(".fighters .line a").all():
        assert name.evaluate("link => link.scrollWidth <= link.clientWidth")


def test_the_two_factor_code_is_dark_on_light_in_the_dark_theme(new_phone):
    tab = new_phone(color_scheme="dark").sign_in("brine").go("/accounts/2fa/")
    tab.follow("Activate")
    tab.fill("Password", PASSWORD)
    tab.press("Confirm")
    expect(tab.page.locator("main img")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_preview_catches_up_with_a_figure_typed_during_a_redraw(new_phone):
    tab = new_phone().sign_in("tusk").go("/")
    tab.follow("Tusk Reach v. Saltmarch")
    tab.pick("Surrender")
    tab.sees("surrenders", "#outcome")
    tab.slow_down().pick("Attack")
    tab.fill("Defense Forces", "3000")
    tab.sees("3 damage to Saltmarch", "#outcome")
