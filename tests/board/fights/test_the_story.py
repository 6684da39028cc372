"""How a fight's thread and its story page are laid out."""

from board.personas import key_of
from tests.factories import rule
from tests.moves import make_move


def test_a_slip_leads_with_what_happened_and_unfolds_to_the_sum(encounter, tusk):
    page = tusk.play(encounter, "Attack", "Brine swings.")
    assert page.texts(".turn .slip summary")[-1] == "Referee Sable takes 2 damage"
    assert page.texts(".turn .slip details:not([open]) .headline")[-1].startswith("Body 18 against")


def test_bookkeeping_with_no_prose_is_only_a_line(encounter, tusk):
    page = tusk.play(encounter, "Pass")
    assert page.texts(".bookkeeping .headline")[1:] == [
        "Sable joins side 2",
        "The encounter begins",
    ]
    assert page.texts(".post:not(.bookkeeping) .headline") == ["Brine passes"]


def test_a_finished_fight_reads_as_a_story(war, tusk, grenadia, officer, visitor):
    make_move(tusk, war, "Attack", "The guns speak.")
    tusk.get(war).submit("Post out of character", text="Back after lunch.")
    make_move(grenadia, war, "Attack", "A slip of the pen.")
    rule(officer, war, "Undo to an earlier turn")
    rule(officer, war, "Extend the clock")
    make_move(grenadia, war, "Attack")
    make_move(tusk, war, "Attack", "And fall silent.")

    page = visitor.get(war).follow("Read it as a story")
    assert page.texts(".prose, .outcome, .ending") == [
        *("The guns speak.", "10 damage to Grenadia", "10 damage to Tusk Reach"),
        *("And fall silent.", "10 damage to Grenadia", "Victory for Tusk Reach"),
    ]
    assert len(page.select(".post .face")) == 3


def test_a_region_shows_its_welcome_news_and_flags(war, tusk, officer, outsider, saltmarch):
    make_move(tusk, war, "Attack", defense_forces="30000")
    region = "/jimothy/regions/jimothy/"
    officer.get(region).follow("Write the welcome").submit("Save", text="[b]Fair winds.[/b]")

    page = outsider.get(region)
    assert page.texts(".lore strong") == ["Fair winds."]
    assert "Victory for Tusk Reach" in page.texts("#results li")[0]
    assert len(page.select("table img")) == 3
    assert page.follow("Challenge Grenadia").select("[name=enemies]")[0].value == "Grenadia"


def test_a_sheet_folds_its_making_away(brine, visitor):
    page = visitor.get(brine)
    assert len(page.select("#build:not([open]) li")) == brine.ledger.count() > 1


def test_only_those_in_a_fight_write_its_story(war, tusk, tusk_reach, outsider, saltmarch):
    make_move(tusk, war, "Attack", defense_forces="30000")
    for player, nation in ((outsider, saltmarch), (tusk, tusk_reach)):
        page = player.get(war).submit("Post with", text=f"{nation} feasts.", persona=key_of(nation))
    assert page.texts(".post header")[-1] == "Tusk Reach played by tusk No move"
    assert page.follow("Read it as a story").texts(".prose") == ["Tusk Reach feasts."]
