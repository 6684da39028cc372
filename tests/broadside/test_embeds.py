from datetime import timedelta
from io import BytesIO
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from PIL import Image

from board import scheduler
from jimothy.embeds import card
from tests.factories import NationFactory, make_character
from tests.moves import make_move

NATION = "/jimothy/nations/tusk_reach/"
FORMS = [NATION + each for each in ("embed/", "card.png", "stat-block.txt", "stat-block.json")]


def win(war, tusk):
    make_move(tusk, war, "Attack", defense_forces="20000")


def test_an_embed_is_cookieless_and_answers_304_until_it_changes(war, tusk):
    etags = {}
    for url in (*FORMS, "/jimothy/regions/jimothy/embed/"):
        first = tusk.client.get(url)
        assert (first.status_code, first["Access-Control-Allow-Origin"]) == (200, "*"), url
        assert not first.cookies
        assert "Cookie" not in first.get("Vary", "")
        etags[url] = {"If-None-Match": first["ETag"]}
        assert Client().get(url, headers=etags[url]).status_code == 304, url
    win(war, tusk)
    for url, headers in etags.items():
        assert Client().get(url, headers=headers).status_code == 200, url


def test_only_embeds_may_be_framed(client, tusk_reach, brine):
    for page in (NATION, "/jimothy/regions/jimothy/", brine.get_absolute_url()):
        whole, framed = client.get(page), client.get(f"{page}embed/")
        assert whole["X-Frame-Options"] == "DENY"
        assert "frame-ancestors 'none'" in whole["Content-Security-Policy"]
        assert "X-Frame-Options" not in framed
        assert "frame-ancestors" not in framed["Content-Security-Policy"]


def test_the_json_has_the_public_keys(client, tusk_reach):
    promised = {
        "name": "Tusk Reach",
        "level": 1,
        "max_hp": 20,
        "damage_modifier": 0,
        "battle_association": False,
        "advanced_combat": False,
    }
    assert client.get(f"{NATION}stat-block.json").json().items() >= promised.items()


def test_a_card_is_drawn_once_for_each_change(client, war, tusk):
    with mock.patch.object(card, "render", wraps=card.render) as draw:
        before = {client.get(f"{NATION}card.png").content for _ in range(3)}
        win(war, tusk)
        after = {client.get(f"{NATION}card.png").content for _ in range(3)}
    assert (draw.call_count, len(before | after)) == (2, 2)


def test_a_long_name_stays_inside_the_card(governor):
    nation = NationFactory(name="W" * 40, full_name="Ŵ" * 120)
    margin = (card.WIDTH - card.MARGIN + 2, 20, card.WIDTH - 20, 180)
    assert len(Image.open(BytesIO(card.render(nation))).crop(margin).getcolors()) == 1


def test_an_uploaded_flag_reaches_the_card(client, tusk, tusk_reach):
    flag = BytesIO()
    Image.new("RGB", (90, 60), "#0000ff").save(flag, "PNG")
    tusk.get(NATION).follow("Edit").submit(
        "Save", flag=SimpleUploadedFile("f.png", flag.getvalue())
    )
    red, _, blue = Image.open(BytesIO(client.get(f"{NATION}card.png").content)).getpixel((120, 100))
    assert red < 20 < 235 < blue


def test_a_deadline_that_nobody_saw_pass_reaches_embeds_once(client, war, tusk, time_machine):
    make_move(tusk, war, "Attack")
    time_machine.move_to(timezone.now() + timedelta(hours=73))
    scheduler.tick()
    scheduler.tick()
    assert client.get(f"{NATION}stat-block.json").json()["level"] == 2
    assert "Victory for Tusk Reach" in client.get("/forums/jimothy/").text


@pytest.mark.parametrize("name", ["07", "-9-9-", "Île Noire", "海の国", "O'Hara [II]"])
def test_odd_names_work_in_pages_links_and_embeds(tusk, visitor, name):
    is_nation = name in ("07", "-9-9-")
    owned = NationFactory(name=name, owner=tusk.user) if is_nation else make_character(tusk, name)
    page = visitor.get(tusk.user).follow(name)
    assert (
        page.texts("h1") == visitor.get(f"{owned.get_absolute_url()}embed/").texts("h1") == [name]
    )
    discovered = page.select("[type='application/json+oembed']")[0].get("href")
    assert f'{page.url}embed/"' in visitor.client.get(discovered).json()["html"]
    if is_nation:
        assert f"[b]{name}[/b]" in visitor.client.get(f"{page.url}stat-block.txt").text


def test_oembed_keeps_to_its_own_pages_and_to_the_sizes_asked(client, governor, settings):
    def ask(url, **more):
        return client.get("/oembed", {"url": url, **more})

    ladder = f"{settings.SITE_URL}/jimothy/regions/jimothy"
    assert ask(ladder, maxwidth=320).json()["width"] == 320
    assert ask(ladder, format="xml").status_code == 501
    for url in ("https://example.test/jimothy/regions/jimothy/", settings.SITE_URL, "http://[", ""):
        assert ask(url).status_code == 404


def test_the_page_offers_each_form_and_a_link_preview(visitor, tusk_reach):
    page = visitor.get(NATION)
    assert "card.png?v=" in page.select("[property='og:image']")[0].get("content")
    bbcode, picture, frame, data = (each.value for each in page.select(".copy textarea"))
    assert bbcode.startswith(f"[img]{picture}[/img]")
    assert frame.startswith("<iframe src=")
    assert visitor.client.get(data).json()["name"] == "Tusk Reach"


def test_lore_from_a_dispatch_leaves_no_tag_raw(tusk, tusk_reach):
    lore = (
        "[align=center][size=200][color=#f00][b]Ice[/b][/color][/size][/align][hr]\r\n"
        "[box]H[sub]2[/sub]O [strike]x[/strike] [nation=short]Grenadia[/nation] [nation=07][/box]"
        "[list]\n[*]one\n[*]two\n[/list][table]\n[tr][td]a[/td]\n[td]b[/tr][/table]"
        "[pre]x[/pre][img]https://example.test/a.png[/img][spoiler=More][sup]1[/sup][/spoiler]"
    )
    page = tusk.get(NATION).follow("Edit").submit("Save", text=lore, full_name="The [url] of Ice")
    assert "[" not in page.texts(".lore")[0]
    assert (page.texts(".lore li"), page.texts(".lore td")) == (["one", "two"], ["a", "b"])
    assert page.texts(".lore a") == ["Grenadia", "07", "(picture)"]
    assert "[b]The (url) of Ice[/b]" in tusk.client.get(f"{NATION}stat-block.txt").text


def test_an_attack_is_copied_for_the_rmb(war, tusk):
    page = tusk.play(war, "Attack", "[u]Go[/u] [img]x[/img] [url=https://a.test]see[/url] [b]on")
    flavour, sums, link = (
        page.follow("Copy for the regional").select(".copy textarea")[0].value.split("\n")
    )
    assert flavour == "[u]Go[/u] x see (https://a.test) [b]on[/b]"
    assert sums == "[b]10 damage[/b] to [nation]Grenadia[/nation] by attack. [b]Current HP: 20[/b]"
    assert link.endswith("#post-3")


def test_a_relative_link_in_lore_leads_to_nationstates(tusk, tusk_reach):
    page = tusk.get(NATION).follow("Edit").submit("Save", text="[url=/page=dispatch/id=1]Map[/url]")
    assert (
        page.select(".lore a")[0].get("href") == "https://www.nationstates.net/page=dispatch/id=1"
    )


def test_a_card_leaves_out_a_title_that_its_font_cannot_spell(tusk_reach):
    def drawn(title):
        tusk_reach.full_name = title
        return card.render(tusk_reach)

    assert drawn("Realm of Ελλάς") == drawn("") != drawn("Île of Łódź")


def test_a_frame_that_has_not_changed_may_still_be_framed(client, tusk_reach, brine):
    for page in (NATION, "/jimothy/regions/jimothy/", brine.get_absolute_url()):
        etag = client.get(f"{page}embed/")["ETag"]
        again = client.get(f"{page}embed/", headers={"If-None-Match": etag})
        assert (again.status_code, again.get("X-Frame-Options")) == (304, None)
        assert "frame-ancestors" not in again.get("Content-Security-Policy", "")


def test_the_share_panel_says_that_pasted_text_does_not_follow(visitor, tusk_reach):
    assert "In pasted BBCode only the picture does" in visitor.get(tusk_reach)
