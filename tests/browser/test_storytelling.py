"""Writing and reading on a phone."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import PHONE, place_of
from tests.browser.test_access import faults_of
from tests.pictures import flat

PASTE = """(box, encoded) => {
  const clipboardData = new DataTransfer();
  const bytes = Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0));
  clipboardData.items.add(new File([bytes], "image.png", { type: "image/png" }));
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
EDGES = """(prose) => [...prose.childNodes].filter((each) => each.data).map((each) => {
  const range = new Range();
  range.selectNode(each);
  return Math.round(prose.getBoundingClientRect().right - range.getBoundingClientRect().right);
})"""


@pytest.fixture
def writer(new_tab):
    tab = new_tab(**PHONE).sign_in("grenadia").go("/forums/talk/")
    tab.follow("The tolls of the Narrows")
    return tab


def tap(tab, name):
    tab.page.locator(".prose-field").get_by_text(name, exact=True).tap()


def test_a_list_and_a_pasted_picture_are_posted_in_a_persona(writer):
    box = writer.slow_down(200).page.locator("#id_text")
    box.fill("rope\ntar")
    box.select_text()
    tap(writer, "Formatting")
    tap(writer, "Numbers")
    expect(box).to_have_value("[list=1]\n[*]rope\n[*]tar\n[/list]")
    box.press("Control+End")
    box.evaluate(PASTE, b64encode(flat((900, 300), "PNG")).decode())
    writer.page.locator("#say").tap()
    writer.sees("not in the text yet", "#picture-tools")
    writer.fill("What does it show?", "The sea")
    tap(writer, "Add it")
    expect(writer.page.locator("#picture-tools")).to_be_hidden()
    tap(writer, "Preview")
    expect(writer.page.locator(".previewed li")).to_have_count(2)
    writer.page.get_by_label("Post as").select_option(label="Pip Tarrow")
    writer.press("Post")

    post = writer.page.locator(".post").last
    expect(post.locator("header")).to_have_text("Pip Tarrow played by grenadia")
    post.get_by_alt_text("The sea").tap()
    expect(writer.page.locator("img")).to_have_js_property("naturalWidth", 900)


def test_each_paragraph_runs_its_own_way(writer):
    writer.fill("Your post", "Peace.\nشكر شكر")
    writer.press("Post")
    english, arabic = writer.page.locator(".post .prose").last.evaluate(EDGES)
    assert (english > 200, arabic) == (True, 0)


def test_every_colour_can_be_read(new_tab):
    tab = new_tab(viewport={"width": 360, "height": 740}).sign_in("tusk")
    names = "red orange yellow lime cyan blue purple hotpink grey white black"
    colours = " ".join(f"[color={name}]{name}[/color]" for name in names.split())
    tab.go("/forums/talk/new/").fill("Title", "Every colour")
    tab.fill("First post", f"{colours}[box]{colours}[/box][table][tr]{'[td]breadth' * 12}")
    tab.press("Start the thread")
    urls = [tab.page.url, "/pictures/", "/threads/2/story/"]
    assert [fault for url in urls for fault in faults_of(tab, url)] == []


def test_a_move_its_text_and_its_button_share_a_screen_below_the_bar(new_tab):
    tab = new_tab(**PHONE).sign_in("brine").go("/gank/characters/1/")
    tab.page.get_by_text("Edit, train and more").click()
    tab.press("Practise now")
    tab.page.get_by_role("link", name="Write").tap()
    for part in ("[name=choice]:checked", "#id_text", "#play"):
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=1)
    bar, composer = (place_of(tab.page.locator(each)) for each in (".scoreboard", "#composer"))
    assert bar["y"] + bar["height"] <= composer["y"]


def test_a_second_tap_takes_a_tag_off_and_a_link_asks_for_its_address(writer):
    box = writer.page.locator("#id_text")
    box.fill("the chart")
    box.select_text()
    tap(writer, "B")
    expect(box).to_have_value("[b]the chart[/b]")
    tap(writer, "B")
    expect(box).to_have_value("the chart")
    tap(writer, "Formatting")
    tap(writer, "Link")
    writer.page.keyboard.type("https://example.org/")
    expect(box).to_have_value("[url=https://example.org/]the chart[/url]")
    tap(writer, "Preview")
    expect(writer.page.locator(".previewed a")).to_be_in_viewport()
