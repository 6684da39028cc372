"""A button does what it says and no more. What cannot be undone shows its effect, and asks."""

import pytest

from gank.models import CatalogueEntry
from tests.board.moderation.steps import make_ruling
from tests.board.steps import notifications
from tests.factories import fresh, make_character, open_encounter
from tests.gank.steps import act, assert_ledger_adds_up, confirm, post_move, press, row
from tests.moves import make_move

UNDO, WHY = "Undo the last turn", {"reason": "A slip of the thumb."}


def effects(page):
    cells = page.texts("#effects tr:has(td) > *")
    return {cells[n]: (cells[n + 1], cells[n + 2]) for n in range(0, len(cells), 3)}


def buying(player, character):
    page = player.get(character).follow("Trade scores for abilities")
    return page.submit("Buy it", purchase="+integrity", score="body")


def give_axe(narrator, encounter):
    axe = CatalogueEntry.objects.get(slug="boarding-axe").pk
    return act(narrator, encounter, "Hand out swag", name="Brine", item=axe)


def test_a_purchase_shows_its_effect_and_can_be_thought_better_of(tusk, brine):
    asked = buying(tusk, brine)
    assert effects(asked).items() >= {"Body": ("18", "13"), "Integrity": ("7", "8")}.items()
    form = asked.submit("No, go back")
    assert (form.select("[name=purchase][checked]")[0].value, fresh(brine).body) == (
        "+integrity",
        18,
    )


def test_a_confirmation_holds_only_for_the_effect_that_it_showed(tusk, brine):
    first, second = buying(tusk, brine), buying(tusk, brine)
    press(first, "Confirm")
    again = second.submit("Confirm")
    assert ("has changed" in again.error, effects(again)["Body"]) == (True, ("13", "8"))


def test_redoing_a_build_asks_only_if_it_undoes_a_purchase(tusk, brine):
    assert not effects(tusk.get(brine).follow("Redo the build").submit("Save the build"))
    press(buying(tusk, brine), "Confirm")
    asked = tusk.get(brine).follow("Redo the build").submit("Save the build")
    assert "undoes all that has been bought" in asked
    assert (effects(asked)["Natural Integrity"], fresh(brine).body) == (("8", "7"), 13)


def test_spending_says_what_each_thing_gives(tusk, brine):
    page = tusk.get(brine).follow("Trade scores for abilities")
    assert "Gives +1 Mind when attacking for each rank, if picked." in page


def test_a_rank_over_its_limit_is_counted_and_named(tusk):
    builder = tusk.get("/gank/characters/new/")
    assert "Agility (1 point a rank, up to 30)" in builder
    page = builder.submit("Count the points", **{"buy-agility": "31"})
    assert page.texts("#count b")[1] == "−11"
    assert "Agility has at most 30 ranks" in page


def test_a_gift_of_swag_is_told(tusk, grenadia, brine, sable):
    page = tusk.get(brine).follow("Add swag").submit("Add", name="A hat")
    confirm(page.follow("Give or drop"), "Give", to="Sable")
    assert notifications(grenadia) == ["Brine has given A hat to Sable."]


def test_retiring_declines_its_invitations_and_shows_on_the_profile(tusk, grenadia, brine, sable):
    invitation = open_encounter(sable, brine)
    press(tusk.get(brine).follow("Retire"), "Retire for good")
    assert fresh(invitation).status == "called_off"
    assert "Brine has retired" in grenadia.get("/inbox/")
    assert "Brine Retired" in tusk.get(tusk.user)


def test_nobody_else_can_decline_for_a_character_by_retiring_it(grenadia, brine, sable):
    invitation = open_encounter(sable, brine)
    assert grenadia.post(f"{brine.get_absolute_url()}retire/").status == 403
    assert fresh(invitation).is_open


def test_undoing_after_a_gift_takes_back_the_gift_and_not_the_turn(narrator, narrated, tusk, brine):
    make_move(tusk, narrated, "Attack", target="Sable")
    page = give_axe(narrator, narrated)
    assert "Brine gets Boarding Axe" in notifications(tusk)[0]
    assert "is taken back" in page.preview_of(UNDO, **WHY)
    page = act(narrator, narrated, UNDO, **WHY)
    assert ("5 / 7" in row(page, "Sable"), brine.swag.count()) == (True, 0)
    assert "Sable goes from Integrity 5 back to 7" in page.preview_of(UNDO, **WHY)
    assert "7 / 7" in row(act(narrator, narrated, UNDO, **WHY), "Sable")


def test_an_earlier_gift_is_taken_back_by_itself(narrator, narrated, tusk, brine):
    give_axe(narrator, narrated)
    make_move(tusk, narrated, "Attack", target="Sable")
    page = act(narrator, narrated, "Take back a gift", **WHY)
    assert ("5 / 7" in row(page, "Sable"), brine.swag.count()) == (True, 0)
    assert "Take back a gift" not in page.moves


@pytest.fixture
def won(narrated, tusk, grenadia, outsider):
    make_move(tusk, narrated, "Attack", target="Sable")
    for player in (grenadia, outsider):
        make_move(player, narrated, "Yield")
    return narrated


def test_a_narrator_gives_loot_after_the_victory(narrator, won, tusk, brine):
    give_axe(narrator, won)
    assert "Boarding Axe is equipped" in tusk.get(brine).submit("Equip Boarding Axe")


def test_a_narrator_undoes_the_move_that_ended_the_fight(narrator, won, brine, sable):
    post_move(narrator, won, UNDO, **WHY)
    assert (fresh(won).status, brine.feats.count(), fresh(sable).integrity) == ("running", 0, 7)
    assert_ledger_adds_up(sable)


def test_that_undo_says_why_not_once_a_character_has_rested(narrator, won, tusk, brine):
    press(tusk.get(brine), "Rest")
    page = narrator.get(won)
    assert (UNDO in page.moves, "Brine has rested" in page) == (False, True)


def test_joining_names_the_character(tusk, grenadia, brine, sable):
    encounter = open_encounter(brine, open_to_all=True)
    make_character(grenadia, "Second")
    assert grenadia.get(encounter).texts("#play .with-script") == ["Join as Sable"]


def test_a_player_with_no_character_can_open_an_encounter_from_the_lobby(tusk):
    assert "go on as a narrator" in tusk.get("/gank/").follow("Open an encounter")


def test_the_calculator_takes_an_empty_box_for_no_modifiers(visitor):
    page = visitor.get("/rules/gank/").submit("Work it out", bonus="", defence="")
    assert page.texts("#answer .headline") == ["Score 14 against score 8: over by 6, 1 damage"]


def test_a_narrator_cannot_undo_what_an_owner_has_since_confirmed(narrator, won, tusk, brine):
    confirm(tusk.get(brine), "Put it in Body")
    assert "so this is for a moderator" in narrator.get(won).play(UNDO).error


def test_a_gift_is_out_of_reach_once_a_moderator_has_ruled(narrator, narrated, officer):
    page = give_axe(narrator, narrated)
    make_ruling(officer, narrated, "Pin")
    assert page.play("Take back a gift", **WHY).status == 409
