"""From a scene to a fight and back, and the cast who fight there."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from gank.campaigns import cast
from gank.models import CatalogueEntry, Character, MoveKind
from tests.factories import fresh, picture
from tests.gank.campaigns.steps import (
    cast_form,
    in_the_cast,
    open_scene,
    say,
    stage,
    start_fight,
    tasks,
)
from tests.gank.steps import REMATCH, assert_ledger_adds_up, confirm, order, post_move, press
from tests.moves import make_move


def results(player, scene):
    return [
        "undone" in it.classes
        for it in player.get(scene).select(".post")
        if it.cssselect(".verdict")
    ]


def test_the_result_in_the_scene_follows_an_undo(campaign, brine, thug, narrator, tusk):
    scene = open_scene(campaign, narrator, brine, thug)
    stale = narrator.get(scene)
    fight = start_fight(narrator, scene)
    assert "one lasting encounter at a time" in stale.play("Start a fight").error
    assert f"A fight is on: {fight}" in stage(tusk, scene)
    assert "Fog rolls in." in tusk.get(fight).follow("Back to the scene")
    assert "First bring" in narrator.get(scene).play("Close the scene", "The end.").error
    assert "in the middle of" in tusk.get(scene).play("Clash with somebody").error

    make_move(tusk, fight, "Attack")
    make_move(narrator, fight, "Yield")
    assert results(tusk, scene) == [False]
    assert (tasks(tusk), tasks(narrator)) == (["Place a point"], ["Post in the scene"])
    post_move(narrator, fight, "Undo the last turn", reason="He fights on.")
    assert results(tusk, scene) == [True]
    assert "A fight is on" in stage(tusk, scene)
    assert "Post in the scene" not in tasks(narrator)
    make_move(narrator, fight, "Yield")
    assert results(tusk, scene) == [True, False]
    assert REMATCH not in tusk.get(fight)
    assert not say(tusk.get(fight), "Good fight.").error


def test_every_victory_earns_a_point_but_not_for_the_cast(campaign, brine, narrator, tusk):
    captain = in_the_cast(campaign, narrator, "Captain", recurs=True, natural_integrity=20)
    scene = open_scene(campaign, narrator, brine, captain)
    for loser in (narrator, narrator, tusk):
        fight = start_fight(narrator, scene)
        make_move(tusk, fight, "Attack")
        make_move(narrator, fight, "Attack")
        make_move(loser, fight, "Yield")
    assert (brine.feats.count(), captain.feats.count()) == (2, 0)


def test_a_fight_needs_two_sides_and_can_be_a_spar(scene, brine, sable, narrator, tusk, grenadia):
    page = narrator.get(scene)
    assert "somebody on each side" in page.play("Start a fight").error
    assert "only one side" in page.play("Start a fight", theirs=[sable.pk]).error
    fight = start_fight(narrator, scene, ours=[brine.pk], theirs=[sable.pk], lasting=False)
    make_move(tusk, fight, "Attack")
    make_move(grenadia, fight, "Yield")
    assert (fresh(sable).integrity, brine.feats.count()) == (7, 0)


def test_four_of_these_fight_as_fresh_copies(scene, thug, narrator, tusk):
    assert narrator.get(scene).play("Add somebody to the scene", count=13).status == 409
    assert "Enter Thug × 4" in narrator.play(scene, "Add somebody to the scene", count=4).slips[-1]
    fight = start_fight(narrator, scene)
    make_move(narrator, fight, "Deal damage", target="Thug 2", amount=2)
    page = narrator.play(fight, "Bring in", count=2)
    assert {"Thug 1", "Thug 4", "Thug 5", "Thug 6"} <= set(order(page)) | set(
        page.texts(".fighters a")
    )
    assert "at most 16" in narrator.get(fight).play("Bring in", count=12).error
    make_move(narrator, fight, "End it as a draw")
    assert (fresh(thug).integrity, fresh(thug).at_rest) == (3, True)

    assert "× 4" in stage(tusk, scene)
    press(narrator.get(thug).follow("Change the sheet"), "Save", recurs=True)
    assert "× 4" not in stage(tusk, scene)


def test_one_of_the_cast_is_unseen_until_it_appears(campaign, scene, thug, narrator, tusk):
    assert narrator.get(campaign).texts("#cast .badge") == ["Hidden from players"]
    assert tusk.get(thug).status == 404
    assert "Thug" not in tusk.get(campaign).html + tusk.get(scene).html
    assert tusk.get(scene).play("Clash with somebody", target=thug.pk).status == 409
    as_thug = {"text": "Oi.", "persona": f"character:{thug.pk}"}
    whispered = say(narrator.get(scene), whisper=tusk.user.pk, **as_thug)
    assert "has not appeared yet" in whispered.error
    say(narrator.get(scene), **as_thug)
    assert "Thug" in stage(tusk, scene)
    assert "Change the sheet" in narrator.get(thug)
    assert "Change the sheet" not in tusk.get(campaign).follow("Thug")
    assert tusk.get(f"/gank/characters/{thug.pk}/recast/").status == 403


def test_a_recurring_one_keeps_its_wounds_until_it_rests(campaign, brine, narrator):
    captain = in_the_cast(campaign, narrator, "Captain", recurs=True, natural_integrity=9)
    scene = open_scene(campaign, narrator, brine, captain)
    fight = start_fight(narrator, scene)
    make_move(narrator, fight, "Deal damage", target="Captain", amount=4)
    form = narrator.get(captain).follow("Change the sheet")
    assert str(fight) in form.submit("Save", natural_integrity=12).error
    make_move(narrator, fight, "End it as a draw")
    press(form, "Save", natural_integrity=12)
    assert fresh(captain).integrity == 8

    fight = start_fight(narrator, scene)
    assert fight.position.fighter("Captain").integrity == 8
    make_move(narrator, fight, "Deal damage", target="Captain", amount=30)
    press(narrator.get(captain).follow("Change the sheet"), "Save", notes="Broken.")
    assert fresh(captain).integrity == -12
    form = narrator.get("/inbox/").follow("Write the alteration").follow("Write the alteration")
    confirm(form, "Write it", text="One eye", ability="mind", amount=1)
    make_move(narrator, scene, "A night passes")
    assert fresh(captain).integrity == 12
    assert_ledger_adds_up(captain)


def test_every_ready_made_one_can_be_cast_and_fights(campaign, brine, narrator, tusk):
    form = cast_form(narrator, campaign)
    names = form.texts("a[href^='?from=']")
    for name in names:
        press(form.follow(name), "Add to the cast")
    everyone = list(campaign.characters.filter(is_cast=True))
    fight = start_fight(narrator, open_scene(campaign, narrator, brine, *everyone))
    assert sorted(order(tusk.get(fight))) == sorted([*names, "Brine"])
    assert len(names) == 9
    for each in everyone:
        assert_ledger_adds_up(each)


def test_one_of_the_cast_has_any_numbers_moves_swag_and_portrait(campaign, brine, narrator, tusk):
    extras = {
        "has-agility": 7,
        "moves": [MoveKind.objects.get(name="Roar").pk],
        "items": [CatalogueEntry.objects.get(slug="cutlass").pk],
        "portrait": SimpleUploadedFile("avatar.webp", picture()),
    }
    form = cast_form(narrator, campaign)
    sheet = form.submit("Add to the cast", name="Kraken", mind=99, body=10_000, **extras)
    assert all(each in sheet for each in ("Roar", "Cutlass", "Agility"))
    assert "Kraken" in form.submit("Add to the cast", name="kraken").error.title()
    kraken = Character.objects.get(name="Kraken")
    press(sheet.follow("Change the sheet"), "Save", items=False, **{"has-agility": ""})
    assert (fresh(kraken).ranks, kraken.swag.count()) == ({}, 0)
    assert fresh(kraken).picture
    fight = start_fight(narrator, open_scene(campaign, narrator, brine, kraken))
    assert "Roar" in narrator.get(fight).moves
    assert_ledger_adds_up(kraken)


def test_a_copy_makes_way_for_a_players_character_of_its_name(campaign, brine, narrator):
    double = in_the_cast(campaign, narrator, "Brine")
    scene = open_scene(campaign, narrator, brine, double)
    fight = start_fight(narrator, scene, ours=[double.pk], theirs=[brine.pk])
    assert sorted(order(narrator.get(fight))) == ["Brine", "Brine 2"]


def test_the_cast_has_a_limit(campaign, thug, narrator, monkeypatch):
    monkeypatch.setattr(cast, "MOST_CAST", 1)
    form = cast_form(narrator, campaign)
    assert "at most 1 in its cast" in form.submit("Add to the cast", name="Other").error
    press(narrator.get(thug).follow("Retire"), "Retire for good")
    assert not form.submit("Add to the cast", name="Other").error


def test_the_scoreboard_of_a_finished_fight_leads_to_its_result(scene, thug, narrator, tusk):
    fight = start_fight(narrator, scene, thug)
    assert not tusk.get(fight).select(".scoreboard .way-back")
    make_move(narrator, fight, "End it as a draw")
    (link,) = tusk.get(fight).select(".scoreboard .way-back a")
    assert link.get("href") == fresh(fight).told_in.get_absolute_url()


def test_one_who_fights_as_copies_does_not_claim_to_have_had_no_fights(
    scene, brine, thug, narrator, tusk
):
    assert "No fights yet" in tusk.get(brine)
    start_fight(narrator, scene, thug)
    assert "No fights yet" not in tusk.get(thug)


def test_one_of_the_cast_keeps_what_has_been_withdrawn(thug, narrator):
    roar, cutlass = (
        MoveKind.objects.filter(name="Roar"),
        CatalogueEntry.objects.filter(slug="cutlass"),
    )
    held = {"moves": [roar.get().pk], "items": [cutlass.get().pk]}
    sheet = narrator.get(thug).follow("Change the sheet").submit("Save", **held)
    roar.update(withdrawn=True)
    cutlass.update(withdrawn=True)
    sheet = sheet.follow("Change the sheet").submit("Save", notes="Sullen.")
    assert all(each in sheet for each in ("Sullen.", "Roar", "Cutlass"))
    sheet = sheet.follow("Change the sheet").submit("Save", moves=False, items=False)
    offered = sheet.follow("Change the sheet").texts("#id_moves label, #id_items label")
    assert offered
    assert not [each for each in offered if each.startswith(("Roar", "Cutlass"))]


def test_a_ready_made_creature_has_an_avatar_of_its_own(campaign, narrator):
    form = cast_form(narrator, campaign)

    def avatar(model, **fields):
        (image,) = form.follow(model).submit("Add to the cast", **fields).select(".sheet .face")
        return narrator.client.get(image.get("src")).content

    beasts = {avatar(name) for name in cast.CREATURES}
    assert len(beasts) == len(cast.CREATURES)
    assert all(each.startswith(b"<svg") for each in beasts)
    own = avatar("Wolf", name="Fang", portrait=SimpleUploadedFile("avatar.webp", picture()))
    assert Image.open(BytesIO(own)).format == "WEBP"
    assert b"<svg" in avatar("Bruiser")
