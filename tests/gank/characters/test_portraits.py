import pytest

from board.images.animal_portraits import COLOURS, code_for
from gank.models import CatalogueEntry
from tests.factories import open_encounter
from tests.moves import make_move

PLAIN = code_for("")


def portrait(player, page, selector):
    return player.client.get(page.select(selector)[0].get("src")).content.decode()


def test_every_species_in_the_catalogue_has_a_portrait_of_its_own(db):
    species = CatalogueEntry.objects.filter(kind="species", named_freely=False)
    codes = {each.name.partition(" (")[0]: code_for(each.name) for each in species}
    assert len(set(codes.values()) - {PLAIN}) == len(codes) == 11
    assert code_for("Axolotl") == PLAIN


@pytest.mark.parametrize("typed", ["GREY & white", "Gray fur, white paws", "slate-grey/white."])
def test_colours_are_read_as_people_write_them(typed):
    assert code_for("Arctic wolf", typed) == code_for("Wolf", "grey and white") != code_for("Wolf")


def test_new_colours_reach_the_sheet_and_old_turns(tusk, grenadia, brine, sable):
    fight = open_encounter(brine, sable)
    make_move(grenadia, fight, "Accept")
    assert COLOURS["teal turquoise cyan"] not in portrait(tusk, tusk.get(fight), ".post .face")
    sheet = tusk.get(brine).follow("Edit info").submit("Save", colours="Teal")
    assert COLOURS["teal turquoise cyan"] in portrait(tusk, sheet, ".sheet .face")
    assert portrait(tusk, tusk.get(fight), ".post .face") == portrait(tusk, sheet, ".sheet .face")


def test_a_character_has_an_appearance_a_biography_and_pronouns(tusk, grenadia, brine):
    form = tusk.get(brine).follow("Add an appearance")
    form.submit("Save", pronouns="he/him", appearance="<b>Tall</b>", biography="Born.\n\nSailed.")
    page = grenadia.get(brine)
    assert page.texts("#about p") == ["<b>Tall</b>", "Born.", "Sailed."]
    assert "he/him" in page.texts(".sheet dd")
