import pytest

from gank.models import CatalogueEntry
from tests.board.moderation.steps import make_ruling
from tests.factories import make_character

CUTLASS_BONUS = "+5 Body when attacking Cutlass"


def grant(moderator, character, *slugs):
    for slug in slugs:
        item = CatalogueEntry.objects.get(slug=slug)
        make_ruling(moderator, character, "Give an item", item=item.pk)


def test_an_owner_adds_words_but_no_numbers(tusk, brine):
    page = tusk.get(brine).follow("Add swag").submit("Add", name="Cutlass")
    assert "Give or drop Cutlass" in page
    assert "Equip" not in page  # it would do nothing
    assert CUTLASS_BONUS not in page


def test_an_item_counts_only_while_equipped(tusk, officer, brine):
    grant(officer, brine, "cutlass")
    page = tusk.get(brine).submit("Equip Cutlass")
    assert CUTLASS_BONUS in page.texts(".sheet li")
    assert CUTLASS_BONUS not in page.submit("Put away").texts(".sheet li")


def test_three_different_items_can_be_equipped(tusk, officer, brine):
    grant(officer, brine, "cutlass", "cutlass", "buckler", "spyglass", "lucky-shell")
    for name in ("Cutlass", "Buckler", "Spyglass"):
        page = tusk.get(brine).submit(f"Equip {name}")
    assert "already equipped" in page.submit("Equip Cutlass").error
    assert "At most 3" in page.submit("Equip Lucky Shell").error


def test_swag_is_given_and_dropped(tusk, grenadia, officer, brine, sable):
    grant(officer, brine, "cutlass")
    page = tusk.get(brine).follow("Give or drop")
    assert "No character is called" in page.confirm("Give", to="Nobody").error
    assert "Empty pockets" in page.confirm("Give", to="sable")
    page = grenadia.get(sable)
    assert "Given Cutlass by Brine" in page
    assert "Empty pockets" in page.follow("Give or drop").confirm("Drop it")


def test_rebuilding_cannot_mint_starting_picks(tusk, sable):
    page = tusk.get(make_character(tusk, "Mint", item="cutlass")).follow("Give or drop")
    assert "starting pick stays" in page.confirm("Give", to="Sable").error


def test_items_stay_put_in_a_lasting_encounter(tusk, officer, brine, encounter):
    grant(officer, brine, "cutlass")
    assert "stay as they are" in tusk.get(brine).submit("Equip Cutlass").error


def test_strangers_cannot_write_to_a_sheet(visitor, outsider, officer, brine):
    for route in ("alter", "edit", "feat", "rebuild", "rest", "retire", "spend", "swag", "train"):
        url = f"{brine.get_absolute_url()}{route}/"
        assert [each.post(url).status for each in (outsider, officer)] == [403, 403], url
        assert "/accounts/login/" in visitor.post(url).url


def test_strangers_cannot_touch_swag_or_points(outsider, brine):
    item = brine.swag.create(name="Spoon")
    feat = brine.feats.create(kind="deed", scores=["mind"])
    for data in ({"do": "drop"}, {"do": "equip"}, {"to": "Brine"}):
        assert outsider.post(f"/gank/swag/{item.pk}/", data).status == 403
    assert outsider.post(f"/gank/feats/{feat.pk}/place/", {"score": "mind"}).status == 403


@pytest.mark.parametrize("url", ["/gank/characters/new/", "/gank/encounters/new/"])
def test_visitors_make_nothing(visitor, url):
    assert "/accounts/login/" in visitor.post(url).url
