from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from gank.characters import services as characters
from gank.models import Character, Encounter
from gank.rules import building
from tests.factories import fresh
from tests.gank.steps import assert_ledger_adds_up, stats

NEW = "/gank/characters/new/"
LEGAL = {"name": "Ash", "mind": 0, "body": 20, "soul": 10, "integrity": 4}


def build(player, **fields):
    return player.get(NEW).submit("Make the character", **LEGAL | fields)


def test_rule_1_the_sheet_has_six_boxes(visitor, brine):
    boxes = visitor.get(brine).texts(".sheet h2")
    assert sorted(boxes) == ["Attributes", "Info", "Modifiers", "States", "Stats", "Swag"]


def test_rule_2_a_new_character_has_what_it_bought(tusk):
    page = build(tusk, species_name="Otter")
    assert stats(page) == "Integrity 7 of 7. Mind 0, Body 20, Soul 10. Skill Points 0 of 0."
    assert "Otter" in page
    assert "Rested" in page


def test_rule_2_gifts_of_birth_come_on_top(tusk):
    page = build(tusk, species="fox", body_type="gaunt")
    assert "Soul 15. Skill Points 1 of 1" in stats(page)


def test_rule_2_a_dog_has_five_more_points_to_place(tusk):
    assert "exactly 35" in build(tusk, species="dog").error
    assert "Mind 5" in stats(build(tusk, species="dog", mind=5))


ILLEGAL_BUILDS = [
    ({"mind": 1}, "1 too many"),
    ({"soul": 8}, "2 left to use"),
    ({"integrity": 3}, "5 left to use"),
    ({"skill_points": 1}, "3 too many"),
    ({"mind": -1, "body": 21}, "greater than or equal to 0"),
    ({"name": "BRINE"}, "already exists"),
    ({"item": "boarding-axe"}, "valid choice"),
    ({"species": "cutlass"}, "valid choice"),
    ({"buy-evasion": True}, "2 more Agility"),
    ({"species": "cat", "buy-sneak-attack": True}, "needs Evasion"),
    (
        {
            "species": "cat",
            "buy-sneak-attack": True,
            "buy-evasion": True,
            "buy-enhanced-agility": True,
        },
        "needs Agility",
    ),
]


def test_rule_2_an_illegal_build_is_refused_with_nothing_lost(tusk, brine):
    builder = tusk.get(NEW)
    for fields, reason in ILLEGAL_BUILDS:
        page = builder.submit("Make the character", species_name="Otter", **LEGAL | fields)
        assert reason in page.error
        kept = dict(page.select("form.builder")[0].form_values())
        assert (kept["species_name"], kept["name"]) == ("Otter", fields.get("name", "Ash"))
        assert kept["soul"] == str(fields.get("soul", 10))
    assert Character.objects.count() == 1


def test_the_count_is_live_and_makes_nobody(tusk):
    page = tusk.post(NEW, LEGAL | {"body": "7", "soul": "x", "integrity": 1}, **{"HX-Request": "1"})
    assert "Points left for scores: 23 For extras: 15" in page
    assert "For extras: 0" in tusk.get(NEW).submit("Count the points", **LEGAL)
    assert not Character.objects.exists()


@pytest.mark.parametrize("slug", characters.ready_made())
def test_a_ready_made_build_needs_only_a_name(tusk, slug):
    page = tusk.get(NEW).follow(characters.ready_made()[slug]["title"])
    assert "Equipped" in page.submit("Take this build as it is", name="Ash")
    assert building.Build(**Character.objects.get().build) == characters.ready_made_build(slug)


def test_rule_2_a_rebuild_leaves_nothing_of_the_old_build(tusk):
    page = build(tusk, species="cat", item="cutlass")
    assert "Dodge" in page
    page = page.follow("Redo the build").submit("Save the build", species="fox", item="buckler")
    assert "Soul 15" in stats(page)
    assert "Dodge" not in page
    assert page.texts(".sheet li > b") == ["+5 Body when defending", "Buckler"]
    assert_ledger_adds_up(Character.objects.get())


def test_rule_2_a_lasting_encounter_makes_the_build_final(tusk, brine, encounter):
    assert "final" in tusk.get(f"{brine.get_absolute_url()}rebuild/").submit("Save the build").error


def test_rule_10_modifiers_stay_apart_from_the_score(tusk):
    page = build(tusk, species="bear", item="cutlass")
    assert "Body 20" in stats(page)
    assert "+10 Body Bear" in page
    assert "+5 Body when attacking Cutlass" in page


def edit(player, character, **fields):
    return player.get(character).follow("Edit info").submit("Save", **fields)


def png(size, mode="RGB"):
    data = BytesIO()
    Image.new(mode, size).save(data, "PNG")
    return data.getvalue()


def test_rule_1_the_info_box_can_be_edited(tusk, brine, sable):
    assert "Orientation" not in tusk.get(brine)
    page = edit(tusk, brine, colours="<b>Teal</b>", orientation="North")
    assert ("<b>Teal</b>" in page, "Orientation" in page) == (True, True)
    assert "already exists" in edit(tusk, brine, name="sable").error


def test_a_portrait_is_shrunk_kept_and_removed(tusk, brine):
    edit(tusk, brine, portrait=SimpleUploadedFile("me.png", png((800, 600))))
    source = edit(tusk, brine, age="9").select(".sheet img")[0].get("src")
    assert Image.open(BytesIO(tusk.client.get(source).content)).size == (400, 300)
    assert not edit(tusk, brine, **{"portrait-clear": True}).select(".sheet img[src$=webp]")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"%PDF", "that we can read"),
        (lambda: bytes(30 * 2**20 + 1), "30 MB"),
        (lambda: png((9000, 6000), "1"), "megapixels"),
    ],
)
def test_a_portrait_has_limits(tusk, brine, content, reason):
    assert reason in edit(tusk, brine, portrait=SimpleUploadedFile("me.png", content())).error
    assert fresh(brine).picture is None


def test_the_retired_keep_their_sheet_and_play_no_more(tusk, grenadia, brine, sable):
    assert "Retired" in tusk.get(brine).follow("Retire").submit("Retire for good")
    page = grenadia.get("/gank/encounters/new/").submit("Open the encounter", opponents="Brine")
    assert "plays no more" in page.error
    assert not Encounter.objects.exists()


def test_nobody_retires_from_a_lasting_encounter(tusk, brine, encounter):
    assert "must first finish" in tusk.get(brine).follow("Retire").submit("Retire for good").error
