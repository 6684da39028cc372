"""Two people sign up and fight, and a third watches."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from broadside.replay import replay
from tests.browser.tabs import at_war
from tests.server import BROADSIDE, Server


def by_stream_alone(tab):
    tab.page.route("**/updates/*", lambda route: route.abort())
    return tab


def test_a_war_from_sign_up_to_new_levels(new_tab):
    ice, fire = map(by_stream_alone, at_war(new_tab, "Icemark", "Emberlyn"))
    watcher = by_stream_alone(new_tab()).go(ice.page.url)

    ice.sees("10 damage to Emberlyn", "#outcome")
    ice.play("Attack", "The sledges roll.")
    for tab in (fire, watcher):
        tab.sees("The sledges roll.", "#posts")
        tab.sees("10 / 20 HP", "#panel")
    fire.play("Attack", "Sparks fly.")
    ice.sees("9 damage to Icemark", "#posts")
    ice.fill("Defense Forces", " 10,600 ")
    ice.sees("11 damage to Emberlyn", "#outcome")
    ice.play("Attack", "And that is that.")

    for tab in (fire, watcher):
        tab.sees("Victory for Icemark", "#panel")
        tab.sees("Icemark is now level 2 with 25 HP")
        tab.sees("Emberlyn is now level 0 with 15 HP")
        expect(tab.page.locator(".post")).to_have_count(5)
    watcher.page.get_by_text("Stats, rules and terms").click()
    record = watcher.page.get_by_role("link", name="Download the record").get_attribute("href")
    assert replay(watcher.page.request.get(record).json())["damage"] == [10, 9, 11]
    watcher.follow("Icemark")
    expect(watcher.page.locator(".figures dd")).to_have_text(["2", "25", "+0"])


def test_an_encounter_from_sign_up_to_victory(new_tab):
    oak, reed = (by_stream_alone(new_tab().sign_up(name)) for name in ("oak", "reed"))
    for tab, name, scores in ((reed, "Reed", (20, 0, 10)), (oak, "Oak", (5, 25, 0))):
        tab.go("/gank/").follow("Make a character")
        for field, points in zip(("mind", "body", "soul", "integrity"), (*scores, 4), strict=True):
            tab.page.locator(f"[name={field}]").fill(str(points))
        tab.fill("Name", name)
        tab.press("Make the character")
    oak.page.get_by_text("Edit, train and more").click()
    oak.follow("Open an encounter")
    oak.fill("Invite as opponents", "reed")
    oak.press("Open the encounter")
    reed.go("/").follow("Answer the invitation")
    reed.play("Accept the invitation")

    oak.sees("By Priority: Reed (20), Oak (5)")
    for left in (4, 1, -2):
        reed.play("Attack", f"Reed needles, {left}.")
        oak.sees(f"Reed needles, {left}.", "#posts")
        oak.sees("Body 25 against Body 0: over by 25, 3 damage", "#outcome")
        oak.play("Attack", "Oak leans.")
        reed.sees(f"Integrity {left} / 7".replace("-", "−"), "#panel")
    reed.play("Pass")
    oak.sees("Take your turn", "#moves")
    oak.play("Claim the victory")
    reed.sees("Victory for Oak", "#panel")


def test_the_opponent_moves_while_a_player_is_writing(new_tab):
    north, south = at_war(new_tab, "Northwatch", "Southwatch")
    south.page.set_viewport_size({"width": 390, "height": 640})
    box = south.page.locator("#id_text")
    box.fill("A long and careful reply")
    box.scroll_into_view_if_needed()
    place = box.bounding_box()["y"]

    north.play("Attack", "Surprise.")

    south.sees("9 damage to Northwatch", "#outcome")
    expect(box).to_be_focused()
    expect(box).to_have_value("A long and careful reply")
    assert box.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_a_finishing_blow_sent_twice_lands_once(new_tab, site):
    giant, _ = at_war(new_tab, "Giantland", "Smallholm", forces=("30000", "1"))
    giant.sees("Victory for Giantland", "#outcome")
    form = giant.page.evaluate("Object.fromEntries(new FormData(composer))") | {"play": "1"}
    cookies = {each["name"]: each["value"] for each in giant.page.context.cookies()}

    def send(delay):
        time.sleep(delay)
        return httpx.post(giant.page.url, data=form, cookies=cookies, trust_env=False).status_code

    with ThreadPoolExecutor() as tabs:
        assert sorted(tabs.map(send, [0, 0, 0.03])) == [302, 302, 302]
    giant.page.reload()
    expect(giant.page.locator(".post .verdict")).to_have_count(1)
    giant.go("/jimothy/nations/giantland/")
    expect(giant.page.locator(".figures dd")).to_have_text(["2", "25", "+0"])


def test_a_hidden_tab_lets_go_of_the_stream_and_catches_up(new_tab):
    writer = new_tab().sign_in("tusk").go("/threads/1/")
    reader = by_stream_alone(new_tab()).go("/threads/1/")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
        return stream.readyState;
    }"""
    assert reader.page.evaluate(hide, True) == 2
    writer.fill("Your post", "While you were out.")
    writer.press("Post")
    reader.page.evaluate(hide, False)
    reader.sees("While you were out.")


def test_the_toolbar_and_preview(new_tab):
    tab = new_tab().sign_in("grenadia").go("/threads/1/")
    tab.fill("Your post", "loud")
    tab.page.locator("#id_text").select_text()
    tab.page.get_by_role("button", name="Bold").click()
    tab.page.get_by_role("button", name="Preview").click()
    expect(tab.page.locator(".previewed strong")).to_have_text("loud")


def test_under_runserver_the_page_updates_by_polling(new_tab, site):
    with Server(site.data_dir, "--noreload", command=(BROADSIDE, "runserver")) as plain:
        reader = new_tab(plain).go("/threads/1/")
        writer = new_tab(plain).sign_in("brine").go("/threads/1/")
        writer.fill("Your post", "By the slow boat.")
        writer.press("Post")
        reader.sees("By the slow boat.")
