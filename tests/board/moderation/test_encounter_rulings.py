from datetime import timedelta

import pytest

from board.time import now
from broadside.pages.delete_account import delete_account
from gank.models import CatalogueEntry
from tests.board.moderation.steps import preview, use_tool
from tests.factories import fresh, make_character, open_encounter
from tests.gank.steps import confirm, press
from tests.moves import make_move


def numbers(character):
    character = fresh(character)
    return character.body, character.ranking, character.integrity


def test_undoing_a_victory_takes_back_the_point_and_the_wounds(
    won_encounter, brine, tusk, officer, replayed
):
    confirm(tusk.get(brine), "Put it in Body")
    assert numbers(brine) == (19, 1, 5)
    use_tool(officer, won_encounter, "Undo")
    assert (numbers(brine), fresh(brine).feats.count()) == ((18, 0, 7), 0)
    assert replayed(won_encounter)["turn"] == "Brine"
    make_move(tusk, won_encounter, "Yield")
    assert numbers(brine) == (18, 0, 5)


@pytest.mark.parametrize(("then", "words"), [("rest", "has rested"), ("fight", "another lasting")])
def test_it_is_not_reopened_once_a_character_has_moved_on(
    won_encounter, brine, tusk, officer, outsider, then, words
):
    if then == "rest":
        press(tusk.get(brine), "Rest")
    else:
        open_encounter(fresh(brine), make_character(outsider, "Marrow"), lasting=True)
    refusal = preview(officer, won_encounter, "Undo").error
    assert words in refusal
    assert "Void it" in refusal


def test_voiding_takes_the_point_back_even_then(won_encounter, brine, tusk, officer, replayed):
    press(tusk.get(brine).confirm("Put it in Body"), "Rest")
    use_tool(officer, won_encounter, "Void")
    assert (numbers(brine), fresh(won_encounter).summary) == ((18, 0, 7), "Void")
    assert (replayed(won_encounter)["over"], replayed(won_encounter)["winners"]) == (True, [])


def test_voiding_a_running_encounter_leaves_no_mark(encounter, sable, tusk, officer):
    make_move(tusk, encounter, "Attack")
    use_tool(officer, encounter, "Void")
    assert (fresh(sable).integrity, fresh(sable).lasting_seat()) == (7, None)


def test_integrity_is_corrected_and_a_forfeit_declared(encounter, officer, replayed):
    use_tool(officer, encounter, "Correct HP or Integrity", name="Sable", health=2)
    use_tool(officer, encounter, "Declare a forfeit", name="Brine")
    result = replayed(encounter)
    assert (result["winners"], result["characters"]["Sable"]["integrity"]) == (["Sable"], 2)


def test_a_sheet_opened_before_a_hit_cannot_be_saved_over_it(
    encounter, sable, tusk, grenadia, governor
):
    sheet = governor.get(sable).follow("Moderate this character")
    assert not sheet.select("#character_form input[type=number]")
    make_move(tusk, encounter, "Attack")
    make_move(grenadia, encounter, "Yield")
    assert governor.post(sheet.url, {"integrity": 7, "_save": "Save"}).status == 403
    use_tool(governor, sable, "Correct a number", number="mind", change=2)
    assert (fresh(sable).integrity, fresh(sable).mind) == (5, 12)


def test_a_correction_keeps_a_sheet_possible(sable, officer):
    page = preview(officer, sable, "Correct a number", number="integrity", change=1)
    assert "cannot change by 1" in page.error


def test_a_moderator_rewards_others_but_never_their_own(sable, grenadia, governor):
    item = CatalogueEntry.objects.get(slug="spyglass").pk
    use_tool(governor, sable, "Give an item", item=item)
    use_tool(governor, sable, "Grant a feat", scores="soul", reason="Calmed the storm")
    assert "Spyglass" in grenadia.get(sable).confirm("Put it in Soul")
    own = make_character(governor, "Mine")
    assert "is your own" in preview(governor, own, "Give an item", item=item).error


def test_an_undo_in_a_locked_thread_leaves_a_full_clock(
    wait, brine, sable, grenadia, outsider, officer
):
    fight = open_encounter(brine, sable, make_character(outsider, "Marrow"), free_for_all=True)
    for each in (grenadia, outsider):
        make_move(each, fight, "Accept the invitation")
    delete_account(player=outsider.user, erase_talk=False)
    wait(hours=71)
    for tool in ("Lock", "Undo", "Lock"):
        use_tool(officer, fight, tool)
    assert fresh(fight).deadline - now() == timedelta(hours=72)
