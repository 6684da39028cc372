from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from board.models import Order, Ruling
from broadside.pages.delete_account import delete_account
from jimothy.models import Belligerent, Nation
from tests.board.moderation.steps import make_ruling, preview, use_tool
from tests.factories import NationFactory, declare, fresh
from tests.gank.steps import confirm, post_move, press
from tests.moves import make_move

CAPPED = "count no higher than 10,000"


def levels():
    return dict(Nation.objects.values_list("name", "level"))


def test_a_preview_shows_the_effect_and_changes_nothing(won_war, officer):
    page = preview(officer, won_war, "Undo")
    assert "Tusk Reach level 2 with 25 HP level 1 with 20 HP" in " ".join(
        page.texts("#effects th, #effects td")
    )
    assert (fresh(won_war).status, Ruling.objects.count()) == ("over", 0)


def test_a_ruling_needs_a_reason(won_war, officer):
    assert "required" in preview(officer, won_war, "Undo", reason=" ").error


def test_undoing_a_finishing_blow_takes_the_levels_back(won_war, officer, tusk, visitor, replayed):
    use_tool(officer, won_war, "Undo", reason="Wrong figure.")
    assert levels() == {"Tusk Reach": 1, "Grenadia": 1}
    assert not Nation.objects.exclude(wins=0, losses=0).exists()
    assert (replayed(won_war)["damage"], replayed(won_war)["turn"]) == ([10, 10], "Tusk Reach")
    assert len(visitor.get(won_war).select(".undone")) == 1
    assert "Wrong figure." in visitor.get("/").follow("rulings")
    assert "taken back by a ruling" in visitor.get("/jimothy/nations/grenadia/")
    make_move(tusk, won_war, "Attack")
    assert levels() == {"Tusk Reach": 2, "Grenadia": 0}


@pytest.mark.parametrize("first_undone", [3, 4])
def test_an_old_turn_is_undone_with_a_full_clock(
    war, tusk, grenadia, officer, wait, replayed, first_undone
):
    make_move(tusk, war, "Attack")
    wait(days=2)
    make_move(grenadia, war, "Attack")
    wait(days=2)
    use_tool(officer, war, "Undo", number=first_undone)
    wait(hours=71)
    assert fresh(war).summary == f"{replayed(war)['turn']} to attack"
    wait(hours=2)
    assert fresh(war).status == "over"
    assert replayed(war)["over"]


def test_a_war_is_not_reopened_over_a_new_one_but_can_be_voided(won_war, officer, replayed):
    declare(*Nation.objects.all())
    assert "Void it, or correct" in preview(officer, won_war, "Undo").error
    use_tool(officer, won_war, "Void")
    assert (levels(), fresh(won_war).summary) == ({"Tusk Reach": 1, "Grenadia": 1}, "Void")
    result = replayed(won_war)
    assert (result["winners"], result["nations"]["Grenadia"]["level_change"]) == ([], 0)


def test_hp_is_corrected(war, tusk, officer, replayed):
    make_move(tusk, war, "Attack")
    assert "from 1 to 20" in preview(officer, war, "Correct HP", name="Grenadia", health=21).error
    use_tool(officer, war, "Correct HP", name="Grenadia", health=15)
    assert replayed(war)["nations"]["Grenadia"]["hp"] == 15


def test_a_hit_after_the_preview_is_not_written_over(war, tusk, grenadia, officer):
    make_move(tusk, war, "Attack")
    page = preview(officer, war, "Correct HP", name="Tusk Reach", health=18)
    make_move(grenadia, war, "Attack")
    assert "changed since your preview" in page.submit("Confirm").error
    assert fresh(war).position().army("Tusk Reach").hp == 10


@pytest.mark.parametrize(
    ("tool", "fields", "winners"),
    [("Declare a forfeit", {"name": "Tusk Reach"}, ["Grenadia"]), ("Declare a draw", {}, [])],
)
def test_a_war_is_ended_even_while_locked(
    war, tusk, officer, wait, replayed, tool, fields, winners
):
    make_move(tusk, war, "Attack")
    make_ruling(officer, war, "Lock")
    wait(days=5)
    use_tool(officer, war, tool, **fields)
    assert (fresh(war).status, replayed(war)["winners"]) == ("over", winners)


def test_rule_20_an_extension_may_cap_defense_forces(war, tusk, grenadia, officer, wait, replayed):
    make_move(tusk, war, "Attack", defense_forces="1000")
    use_tool(officer, war, "cap Defense Forces", hours=48)
    assert CAPPED in grenadia.get(war).texts(".official")[0]
    wait(hours=119)
    slip = grenadia.play(war, "Attack", defense_forces="19000").slips[-1]
    assert CAPPED in slip
    make_move(tusk, war, "Attack", defense_forces="12000")
    assert replayed(war)["damage"] == [1, 10, 12]


def test_every_clock_is_extended_after_an_outage(war, encounter, tusk, officer, time_machine, wait):
    make_move(tusk, war, "Attack")
    page = officer.get("/admin/").follow("Extend every clock")
    press(page.submit("Preview", hours=10, reason="Down."), "Confirm")
    time_machine.move_to(timezone.now() + timedelta(hours=100))
    call_command("extend_clocks", 5)
    wait(hours=4)
    assert [fresh(each).summary for each in (war, encounter)] == [
        "Grenadia to attack",
        "Brine to act",
    ]


def test_locking_stops_the_clock(war, tusk, grenadia, officer, wait, replayed):
    make_move(tusk, war, "Attack")
    wait(hours=70)
    writing = grenadia.get(war)
    make_ruling(officer, war, "Lock")
    assert "locked this thread" in writing.play("Attack", "Kept.").error
    wait(days=9)
    use_tool(officer, war, "Lock or unlock")
    wait(minutes=110)
    assert not replayed(war)["over"]
    wait(minutes=20)
    assert replayed(war)["winners"] == ["Tusk Reach"]


def test_rule_13_a_moderator_records_proof(officer, wait):
    war = declare(*NationFactory.create_batch(2, joined_association=True))
    use_tool(officer, war, "Record proof", reason="They replied on the regional board.")
    wait(hours=73)
    assert fresh(war).summary.startswith("Victory")


def test_rule_15_a_moderator_marks_stakes_honoured(
    tusk_reach, grenadia_nation, tusk, grenadia, officer
):
    war = declare(tusk_reach, grenadia_nation, stakes="A cake.")
    make_move(grenadia, war, "Accept the war and its stakes")
    make_move(tusk, war, "Attack", defense_forces="20000")
    page = officer.get("/admin/")
    assert "Unpaid stakes (1)" in page
    press(
        page.follow("Grenadia").follow("Mark the stakes").submit("Preview", reason="Ate it."),
        "Confirm",
    )
    assert Belligerent.objects.get(name="Grenadia").debt == "honoured"


def test_a_level_is_corrected_through_the_ledger(tusk_reach, officer, visitor):
    assert "steps of 2" in preview(officer, tusk_reach, "Correct the level", modifier=1).error
    use_tool(officer, tusk_reach, "Correct the level", level=6, modifier=2)
    page = visitor.get(tusk_reach)
    assert page.texts(".figures dd") == ["6", "40", "+2"]
    assert "Corrected by officer" in page


def test_a_nation_is_transferred_but_not_to_its_enemy(war, tusk_reach, officer, outsider):
    assert "on the other side" in preview(officer, tusk_reach, "Transfer", to="grenadia").error
    assert "a part in this" in preview(officer, tusk_reach, "Transfer", to="officer").error
    use_tool(officer, tusk_reach, "Transfer", to=" OUTSIDER ")
    assert "Attack" in outsider.get(war).moves


def test_a_transfer_returns_the_old_owners_order_and_tells_the_new(
    war, grenadia_nation, grenadia, officer, outsider
):
    post_move(grenadia, war, "Write your next attack now", "My own words.")
    use_tool(officer, grenadia_nation, "Transfer", to="outsider")
    assert not Order.objects.exists()
    assert "My own words." in grenadia.get("/inbox/")
    assert "Grenadia passes from grenadia to outsider" in outsider.get("/inbox/")


def test_honoured_stakes_are_not_owed_again_after_an_undo(
    tusk_reach, grenadia_nation, tusk, grenadia, officer
):
    war = declare(tusk_reach, grenadia_nation, stakes="A cake.")
    make_move(grenadia, war, "Accept the war and its stakes")
    page = tusk.play(war, "Attack", defense_forces="20000")
    assert "Mark as honoured" not in grenadia.get(grenadia_nation)
    confirm(page.follow("Owed by Grenadia"), "Mark as honoured")
    use_tool(officer, war, "Undo")
    assert "Honoured by Grenadia" in tusk.play(war, "Attack", defense_forces="20000")


def test_an_undo_never_waits_on_a_player_who_has_left(war, tusk, grenadia, officer, replayed):
    make_move(tusk, war, "Attack")
    delete_account(player=grenadia.user, erase_talk=False)
    use_tool(officer, war, "Undo")
    assert replayed(war)["winners"] == ["Tusk Reach"]
    assert levels() == {"Tusk Reach": 2, "Grenadia": 0}


@pytest.mark.parametrize(("tool", "hours"), [("cap Defense Forces", 71), ("Extend the clock", 95)])
def test_rule_20_no_cap_holds_in_the_old_time_or_unless_it_is_ruled(
    wait, war, tusk, grenadia, officer, replayed, tool, hours
):
    make_move(tusk, war, "Attack", defense_forces="1000")
    use_tool(officer, war, tool)
    wait(hours=hours)
    assert CAPPED not in grenadia.play(war, "Attack", defense_forces="19000").slips[-1]
    assert replayed(war)["damage"] == [1, 19]


def test_rule_20_a_lock_does_not_use_up_the_time_before_a_cap(wait, war, tusk, grenadia, officer):
    make_move(tusk, war, "Attack", defense_forces="1000")
    for tool in ("cap Defense Forces", "Lock"):
        use_tool(officer, war, tool)
    wait(hours=100)
    make_ruling(officer, war, "Lock")
    assert "19 damage" in grenadia.get(war).preview_of("Attack", defense_forces="19000")
    wait(hours=73)
    assert "10 damage" in grenadia.get(war).preview_of("Attack", defense_forces="19000")
