import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import PHONE


@pytest.fixture
def other_origin(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/"
        server.shutdown()


def test_a_stat_block_framed_elsewhere_changes_after_a_war(new_tab, site, other_origin, tmp_path):
    tusk = new_tab(permissions=["clipboard-read", "clipboard-write"]).sign_in("tusk")
    tusk.go("/jimothy/nations/tusk_reach/").page.get_by_text("Embed it in a web page").click()
    tusk.page.get_by_role("button", name="Copy").click()
    (tmp_path / "index.html").write_text(tusk.page.evaluate("navigator.clipboard.readText()"))
    reader = new_tab(viewport={"width": 336, "height": 600}).go(other_origin)
    frame = reader.page.frame_locator("iframe")
    expect(frame.locator(".figures dd")).to_have_text(["1", "20", "+0"])
    assert frame.locator("html").evaluate("page => page.scrollWidth") <= 320

    tusk.go("/").follow("Tusk Reach v. Saltmarch")
    tusk.fill("Defense Forces", "20000")
    tusk.play("Attack")

    expect(frame.locator(".figures dd")).to_have_text(["2", "25", "+0"], timeout=40_000)
    assert reader.page.context.cookies() == []


def test_all_three_frames_stay_up_on_a_second_visit_and_after_a_change(
    new_tab, site, other_origin, tmp_path
):
    paths = ("jimothy/nations/grenadia", "jimothy/regions/jimothy", "gank/characters/1")
    frames = (f'<iframe src="{site.url}/{path}/embed/" width="400"></iframe>' for path in paths)
    (tmp_path / "index.html").write_text("".join(frames))
    reader = new_tab(**PHONE)

    def visit(level):
        reader.go("about:blank").go(other_origin)
        block, ladder, sheet = (
            reader.page.locator("iframe").nth(n).content_frame for n in range(3)
        )
        expect(block.locator(".figures dd").first).to_have_text(level)
        expect(ladder.locator("tr", has_text="Grenadia").locator("b")).to_have_text(level)
        expect(sheet.locator("h1")).to_have_text("Brine")
        return ladder

    visit("1")
    visit("1")
    governor = new_tab().sign_in("governor").go("/jimothy/nations/grenadia/")
    governor.follow("Moderate this nation")
    governor.follow("Correct the level")
    for label, value in (("Level", "7"), ("Reason", "A recount.")):
        governor.fill(label, value)
    governor.press("Preview")
    governor.press("Confirm")
    visit("7")
    place = visit("7").locator("td").first
    lines = (
        "cell => { cell.textContent = 25; const all = new Range(); all.selectNodeContents(cell);"
    )
    assert place.evaluate(f"{lines} return all.getClientRects().length }}") == 1


def test_the_longest_names_fit_a_frame(new_tab):
    tab = new_tab().sign_up("wordy").go("/jimothy/found/")
    tab.fill("Name", "Most Worshipful Commonwealth of Marmalad")
    tab.fill("Region", "United Archipelagos of the Western Ocean")
    tab.press("Add the nation")
    address = tab.page.url
    tab.go(f"{address}edit/").fill("Full name", "The Exceedingly Grand and Ancient Empire " * 2)
    tab.press("Save")
    frame = new_tab(viewport={"width": 320, "height": 440}).go(f"{address}embed/").page
    assert frame.evaluate("document.documentElement.scrollHeight") <= 440
