import json
import re
from base64 import b64encode
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from board import colours
from board.models import Forum
from board.notifications import send_mail
from tests.board.steps import change_settings, say, start_thread
from tests.factories import picture
from tests.moves import make_move

NAME = "Ice & <Fire>"
LOOK = {
    "own_name": NAME,
    "accent": "#ffd400",
    "tagline": "Wars of the north",
    "text": "We [b]fight[/b] at dawn.",
    "region_url": "www.nationstates.net/region=ice",
    "discord_url": "https://discord.gg/ice",
}
BACKGROUNDS = {
    colours.on_light: ("#f6f0e1", "#fffbf0", "#ebe3cf"),
    colours.on_dark: ("#1a1713", "#24201a", "#2d2820"),
}


@pytest.fixture
def branded(governor):
    page = governor.get("/admin/").follow("Name your site")
    logo = {"logo-chosen": b64encode(picture("blue")).decode()}
    assert not governor.post(page.url, LOOK | logo).error


def image(surfer, url):
    return Image.open(BytesIO(surfer.client.get(url).content)).convert("RGB")


def is_blue(picture):
    red, _, blue = picture.getpixel((picture.width // 2, picture.height // 2))
    return blue > 200 > red


def meta(page, name):
    return page.select(f"meta[property='{name}']")[0].get("content")


def test_the_front_page_and_its_link_preview_are_the_communitys_own(branded, visitor):
    page = visitor.get("/")
    assert page.texts(".wordmark") == [NAME] == [meta(page, "og:site_name")]
    assert page.texts("h1") == ["Wars of the north"] == [meta(page, "og:description")]
    assert page.texts("#welcome strong, #welcome b") == ["fight"]
    links = {it.text: it.get("href") for it in page.select("footer a")}
    assert links["Our region"] == "https://www.nationstates.net/region=ice"
    assert links["Our Discord"] == "https://discord.gg/ice"
    assert is_blue(image(visitor, meta(page, "og:image")))


def test_the_logo_is_every_icon(branded, visitor):
    page, app = visitor.get("/"), json.loads(visitor.get("/manifest.webmanifest").html)
    icons = [it.get("href") for it in page.select("link[rel$=icon]")]
    icons += [page.select(".wordmark img")[0].get("src"), "/favicon.ico"]
    assert all(is_blue(image(visitor, url)) for url in icons + [it["src"] for it in app["icons"]])
    assert [image(visitor, it["src"]).width for it in app["icons"]] == [192, 512, 512]
    assert (app["name"], app["theme_color"]) == (NAME, colours.on_light("#ffd400"))


def test_an_embed_has_the_name_and_the_colour(governor, tusk_reach, visitor):
    card = f"{tusk_reach.get_absolute_url()}card.png"
    before = visitor.client.get(card)["ETag"]
    change_settings(governor, "Name and look", own_name="Ice", accent="#0000c0")
    frame = visitor.get(f"{tusk_reach.get_absolute_url()}embed/")
    assert "Kept current by Ice" in frame
    assert "#0000c0" in visitor.get(frame.select("link[href^='/theme']")[0].get("href")).html
    assert visitor.client.get(card)["ETag"] != before
    assert (0, 0, 192) in {colour for _, colour in image(visitor, card).getcolors(10**6)}


def test_mail_has_the_name_the_logo_and_only_the_sites_own_links(branded, mail, tusk, grenadia):
    start_thread(tusk, "<b>See</b> https://example.org/", "Hello, @grenadia.")
    send_mail.send_due()
    [message] = mail.received
    assert message["Subject"].startswith(f"[{NAME}] tusk mentioned you")
    assert message["From"].addresses[0].display_name == NAME
    assert "Our Discord: https://discord.gg/ice" in message.get_body(["plain"]).get_content()
    html = message.get_body(["html"]).get_content()
    assert "/icons/logo.png" in html
    assert "&lt;b&gt;See&lt;/b&gt; https://example.org/" in html
    hosts = {link.split("/")[2] for link in re.findall('href="(.*?)"', html)}
    assert hosts == {"127.0.0.1:8000"}


@given(st.integers(0, 0xFFFFFF))
def test_any_accent_can_be_read_in_both_themes(number):
    for shade, backgrounds in BACKGROUNDS.items():
        assert all(colours.contrast(shade(f"#{number:06x}"), it) >= 4.5 for it in backgrounds)


def test_the_usual_look_can_be_had_back(branded, governor, visitor):
    assert visitor.get("/").select("link[href^='/theme'], .wordmark img")
    plain = {"own_name": "Broadside", "has_no_accent": True, "logo-clear": True}
    change_settings(governor, "Name and look", **plain)
    page = visitor.get("/")
    assert not page.select("link[href^='/theme'], .wordmark img")
    assert "icon.svg" in page.select("link[rel=icon]")[0].get("href")


def test_a_link_must_be_to_a_web_page(governor):
    form = governor.get("/admin/").follow("Name your site")
    for link in ("javascript:alert(1)", "ftp://example.org/"):
        page = form.with_new_token().submit("Save", region_url=link, text="Kept.")
        assert (bool(page.error), page.typed) == (True, "Kept.")


def test_nobody_can_take_the_sites_name(governor, visitor):
    change_settings(governor, "Name and look", own_name="Icehold")
    assert (
        "site’s own “Icehold”"
        in visitor.get("/accounts/signup/").submit("Sign Up", username="icehold").error
    )


@pytest.mark.parametrize("path", ["", "identity/", "games/", "sign-up/", "discord/", "skip/"])
def test_an_officer_sets_nothing(officer, path):
    url = f"/admin/accounts/sitesettings/{path}"
    assert (officer.get(url).status, officer.post(url, LOOK | {"step": "x"}).status) == (403, 403)


def test_a_game_that_is_off_leaves_the_menus_and_its_fights_go_on(war, governor, tusk, saltmarch):
    assert "Jimothy" in tusk.get("/").texts(".masthead a")
    change_settings(governor, "Games", played=["gank"])
    home = tusk.get("/")
    assert "Jimothy" not in home.texts(".masthead a")
    assert "Gank" in home.texts(".masthead a")
    assert "10 damage" in tusk.play(war, "Attack")
    assert "Well fought" in say(tusk, war, "Well fought.")
    refused = [
        tusk.get("/jimothy/declare/").submit("Declare war", enemies="Saltmarch"),
        tusk.get("/jimothy/found/").submit("Add the nation", name="Newland"),
        tusk.get("/jimothy/nations/tusk_reach/").submit("Practise now"),
        tusk.get("/forums/jimothy/new/").submit("Start the thread", title="A", text="B"),
    ]
    assert all("Jimothy is switched off" in page.error for page in refused)
    change_settings(governor, "Games", played=["gank", "jimothy"])
    assert not tusk.get("/jimothy/declare/").submit("Declare war", enemies="Saltmarch").error


def test_gank_can_be_switched_off_too(encounter, governor, tusk, visitor):
    change_settings(governor, "Games", played=["jimothy"])
    assert visitor.get("/").texts("#games h2") == ["What is Jimothy?"]
    assert not {"Gank", "Campaigns"} & {*visitor.get("/").texts(".masthead a")}
    assert "Brine" in visitor.get(encounter)
    make_move(tusk, encounter, "Attack")
    assert "switched off" in tusk.post("/gank/campaigns/new/", {"name": "New"}).error
    build = {"name": "Newt", "species": "other-species", "body_type": "other-body-type"}
    build |= {"mind": 10, "body": 10, "soul": 10, "integrity": 4}
    assert "switched off" in tusk.post("/gank/characters/new/", build).error


def test_a_game_stays_on_while_it_has_a_tournament(governor):
    form = governor.get("/admin/").follow("Open a Gank tournament")
    form.submit("Open it for entries", name="The Cup")
    assert "The Cup" in governor.get("/admin/").texts("#events li")[0]
    page = governor.get("/admin/").follow("Choose its games").submit("Save", played=["jimothy"])
    assert "“The Cup” needs its game" in page.error


def test_forums_are_added_renamed_ordered_and_deleted(governor, visitor):
    def forums():
        return governor.get("/admin/").follow("Site settings").follow("Forums")

    for name in ("Talk", "Campaign 1"):
        forums().follow("Add forum").submit("Save", name=name, position=0)
    forums().follow("General talk").submit("Save", name="The Tavern")
    forums().submit("Save", **{"form-0-position": 99})
    headings = visitor.get("/").texts(".columns h2 a")
    assert (headings[0], headings[-2:]) == ("Campaign 1", ["The Tavern", "Talk"])
    assert {"talk", "talk-2", "campaigns-1"} < {*Forum.objects.values_list("slug", flat=True)}
    forums().follow("Campaign 1").follow("Delete").submit("Yes")
    assert visitor.get("/").texts(".columns h2 a") == headings[1:]
    assert not forums().follow("The Tavern").select(".deletelink")


def test_the_checklist_shrinks_until_it_is_gone(governor, officer):
    assert "6 steps left" in governor.get("/admin/")  # it has an officer
    assert not officer.get("/admin/").select("#checklist")
    page = governor.get("/admin/").follow("Write your own rules").submit("Save", text="Be kind.")
    assert "4 steps left" in page.follow("Choose its games").submit("Save")
    for _ in range(4):
        page = governor.get("/admin/").submit("Skip")
    assert not page.select("#checklist")
