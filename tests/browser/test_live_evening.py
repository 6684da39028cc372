"""A narrator and three players on phones, over two server processes."""

import re
from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import PHONE, at_war
from tests.server import Server

NARRATOR, PLAYERS = "grenadia", ("brine", "sable", "tusk")
SCREEN = PHONE["viewport"]["height"]


def open_thread(tab, title):
    tab.go("/gank/campaigns/").follow("The Dark Lighthouse")
    address = tab.page.get_by_role("link", name=title).last.get_attribute("href")
    with tab.page.expect_response("**/stream/**"):
        return tab.go(address)


@pytest.fixture
def in_the_scene(new_tab):
    return lambda name: open_thread(new_tab(**PHONE).sign_in(name), "The lamp room")


def write(tab, text):
    tab.page.locator("#id_text").focus()
    tab.page.keyboard.insert_text(text)


def test_thirty_posts_load_no_page(new_tab, site):
    with Server(site.data_dir, "--demo") as second:
        servers = zip((NARRATOR, *PLAYERS), cycle((site, second)), strict=False)
        tabs = [new_tab(server, **PHONE).sign_in(name) for name, server in servers]
        narrator, brine, sable, tusk = tabs
        narrator.go("/gank/campaigns/").follow("The Dark Lighthouse")
        narrator.follow("Members")
        link = narrator.page.locator("textarea").first.input_value()
        tusk.go(link[link.index("/gank/") :]).press("Join the campaign")
        loads = []
        for tab in tabs:
            open_thread(tab, "The lamp room").page.on("load", loads.append)

        narrator.sees("brine, sable and tusk are here.", "#presence")
        write(brine, "Hm")
        sable.sees("brine is writing…", "#presence")
        brine.page.locator("#id_text").fill("")
        sable.sees("grenadia, brine and tusk are here.", "#presence")

        said = [f"Line {number}." for number in range(30)]
        for tab, line in zip(cycle(tabs), said, strict=False):
            write(tab, line)
            with tab.sending():
                tab.page.keyboard.press("Control+Enter")
            expect(tab.page.locator("#id_text")).to_be_focused()
            expect(tab.page.locator("#id_text")).to_have_value("")
        for tab in tabs:
            expect(tab.page.locator(".post .prose", has_text="Line ")).to_have_text(said)
            expect(tab.page.locator("#id_text")).to_be_in_viewport()
        assert loads == []
        tusk.page.reload()
        expect(tusk.page.locator(".drafts .notice, #skipped")).to_have_count(0)
        for tab in tabs:
            tab.go("about:blank")


def test_writing_a_whisper_shows_nothing(in_the_scene):
    writer, other = in_the_scene("brine"), in_the_scene("sable")
    write(writer, "Out loud")
    other.sees("brine is writing", "#presence")
    writer.page.locator(".whispering summary").tap()
    writer.page.locator(".whispering").get_by_label("The narrators").check()
    expect(other.page.locator("#presence")).not_to_contain_text("writing")
    reports = []
    writer.page.on("request", lambda it: "presence" in it.url and reports.append(it.post_data))
    write(writer, ", and now not")
    writer.press("Whisper")
    expect(other.page.locator(".post").last).to_have_text("Someone whispers.")
    assert not any("writing" in each for each in reports)
    expect(writer.page.locator("#say")).to_have_accessible_name("Whisper for the narrators")


def lose_the_post(tab, text, *, was_received=False):
    def lose(route):
        if "prefer" not in route.request.headers:
            return route.fallback() if "stream" not in route.request.url else route.abort()
        if was_received:
            route.fetch()
        return route.abort()

    tab.page.context.route("**/threads/**", lose)
    tab.page.context.route("**/{updates,drafts}/*", lambda route: route.abort())
    write(tab, text)
    tab.page.locator("#say").tap()
    tab.sees("Not sent", "#composer")
    expect(tab.page.locator("#id_text")).to_have_value(text)
    tab.page.context.unroute_all()


@pytest.mark.parametrize("was_received", [False, True])
def test_a_post_that_the_network_loses_is_posted_once(in_the_scene, was_received):
    tab, text = in_the_scene("sable"), f"Through the storm, {was_received}"
    lose_the_post(tab, text, was_received=was_received)
    write(tab, "!")
    tab.page.keyboard.press("Control+Enter")
    expect(tab.page.locator("#id_text")).to_have_value("!" if was_received else "")
    tab.page.reload()
    expect(tab.page.locator(".post", has_text=text)).to_have_count(1)


def test_a_retry_sends_what_the_form_shows_now(in_the_scene):
    tab, other = in_the_scene("brine"), in_the_scene("sable")
    lose_the_post(tab, "On second thoughts, a secret.")
    tab.page.locator(".whispering summary").tap()
    tab.page.locator(".whispering").get_by_label("The narrators").check()
    tab.press("Try again")
    tab.sees("a secret", "#posts")
    assert "a secret" not in other.page.reload().text()
    tab.page.reload()
    expect(tab.page.locator("#say")).to_have_accessible_name("Whisper for the narrators")


def test_what_is_typed_while_a_post_is_on_its_way_is_kept(in_the_scene):
    tab = in_the_scene("brine").slow_down()
    write(tab, "First this.")
    with tab.sending():
        tab.page.keyboard.press("Control+Enter")
        write(tab, " Then that.")
    expect(tab.page.locator(".post .prose").last).to_have_text("First this.")
    expect(tab.page.locator("#id_text")).to_have_value("Then that.")
    tab.slow_down(0).page.reload()
    expect(tab.page.locator("#id_text")).to_have_value("Then that.")


def test_a_turn_that_arrives_does_not_make_a_remark_an_attack(new_tab):
    ours, theirs = at_war(new_tab, "Chatland", "Natterland", forces=("1000", "1000"))
    ours.page.reload()
    ours.play("Attack")
    write(ours, "Take your time.")
    theirs.page.reload()
    theirs.play("Attack")
    expect(ours.page.locator("#play")).to_be_visible()
    with ours.sending():
        ours.page.keyboard.press("Control+Enter")
    write(ours, "Still thinking.")
    ours.page.reload()
    ours.sees("This is your unsent draft")
    ours.page.locator("#id_text").press("Control+Enter")
    ours.sees("Press the button that you mean", "#composer")
    expect(ours.page.locator(".post.talk").last).to_contain_text("Take your time.")
    ours.sees("Chatland to attack", "#panel")


def height_in_use(tab):
    """From the top of the last post with prose to the foot of the button, with the fixed bar.

    It is one script, since a refresh can replace the button between two calls to the browser.
    """
    script = """() => {
        const post = [...document.querySelectorAll(".post:has(.prose)")].at(-1);
        const button = document.getElementById("play").getBoundingClientRect();
        const bar = parseInt(document.documentElement.style.scrollPaddingTop);
        return button.height && bar + button.bottom - post.getBoundingClientRect().top;
    }"""
    return tab.page.wait_for_function(script).json_value()


def test_the_last_post_the_move_the_text_box_and_the_button_share_a_screen(new_tab):
    player, narrator = (
        open_thread(new_tab(**PHONE).sign_in(name), "The party v.") for name in ("brine", NARRATOR)
    )
    expect(player.page.locator("#play")).to_have_text(re.compile("^Haymaker"))
    assert height_in_use(player) <= SCREEN
    player.play("Haymaker", "Brine swings.")
    narrator.sees("Take your turn", "#moves")
    assert narrator.page.locator("[name=choice]:visible").count() <= 3
    assert height_in_use(narrator) <= SCREEN
    narrator.pick("Deal damage")
    narrator.sees("Target", "#picked")
    expect(narrator.page.locator(".menus details[open]")).to_have_count(0)
    assert height_in_use(narrator) <= SCREEN
    expect(narrator.page.locator("#play")).to_be_in_viewport()
