from datetime import timedelta

import pytest

from board.models import Case
from board.time import now
from broadside.pages.delete_account import delete_account
from gank.models import (
    CatalogueEntry,
    StateKind,
)
from tests.board.moderation.steps import make_ruling
from tests.factories import fresh
from tests.gank.steps import act, awaited, opened, order, post_move, press, result, row
from tests.moves import make_move

GIVE_SWAG = "Hand out swag"


def add_state(narrator, encounter, target, name, **fields):
    state = StateKind.objects.get(name=name).pk
    post_move(narrator, encounter, "Add a state", target=target, state=state, **fields)


def test_players_see_the_narrator_before_joining(narrator, tusk, brine):
    page = tusk.get(opened(narrator, open_to_all=True))
    assert "Narrated by narrator" in page
    assert page.moves == ["Join as Brine"]


def test_a_narrator_adds_and_plays_a_creature(narrator, tusk, brine):
    encounter = opened(narrator, allies="Brine")
    make_move(tusk, encounter, "Accept the invitation")
    make_move(narrator, encounter, "Add a creature", name="Rhino", size="rhino", pounds=149, mind=1)
    page = act(narrator, encounter, "Begin the encounter")
    assert "3 / 3 Mind 1 · Body 50 · Soul 0" in row(page, "Rhino")
    assert "already in" in page.play("Add a creature", name="brine").error
    make_move(tusk, encounter, "Pass")
    assert "3 / 7" in row(act(narrator, encounter, "Attack"), "Brine")
    assert GIVE_SWAG not in narrator.get(encounter).moves


def test_a_creature_can_arrive_late(narrator, narrated):
    assert "Next Rotation" in row(act(narrator, narrated, "Add a creature", name="Wolf"), "Wolf")


def test_a_narrator_deals_and_heals_damage(narrator, narrated):
    assert "Exhausted" in row(
        act(narrator, narrated, "Deal damage", target="Sable", amount=8), "Sable"
    )
    assert "7 / 7" in row(act(narrator, narrated, "Heal", target="Sable", amount=50), "Sable")


def test_a_narrator_adds_and_lifts_modifiers_and_states(narrator, tusk, brine, narrated):
    post_move(narrator, narrated, "Add a modifier", target="Brine", name="Mud", amount=-4)
    add_state(narrator, narrated, "Brine", "Cowed")
    assert "− 4 Mud − 5 Cowed" in tusk.get(narrated).preview_of("Attack", scores="body:body")
    assert "−4 Body Mud" in tusk.get(brine)
    post_move(narrator, narrated, "Lift a state or modifier", target="lift_modifier:Brine:Mud")
    post_move(narrator, narrated, "Lift a state or modifier")
    assert "Body 18 against" in tusk.get(narrated).preview_of("Attack", scores="body:body")


def test_rule_5_a_narrator_hands_out_swag_and_one_feat(narrator, tusk, brine, narrated):
    axe = CatalogueEntry.objects.get(slug="boarding-axe").pk
    assert "Brine gets Boarding Axe" in act(narrator, narrated, GIVE_SWAG, name="Brine", item=axe)
    page = act(
        narrator, narrated, "Grant a feat", name="Brine", circumstance="Sang", scores=["soul"]
    )
    assert (
        "already has"
        in page.play("Grant a feat", name="Brine", circumstance="Hummed", scores=["soul"]).error
    )
    assert "Equip Boarding Axe" in tusk.get(brine).confirm("Put it in Soul")


def test_rule_5_a_narrator_never_rewards_their_own(tusk, grenadia, brine, sable):
    encounter = opened(tusk, opponents="Sable", narrate=True, lasting=True)
    make_move(grenadia, encounter, "Accept the invitation")
    page = act(tusk, encounter, "Begin the encounter")
    page.play("Grant a feat", name="Brine", circumstance="Sang", scores=["soul"])
    assert not brine.feats.exists()


def test_rule_19_a_narrator_calls_a_draw(narrator, narrated):
    assert "The fight is drawn" in act(narrator, narrated, "End it as a draw")


def test_rule_19_anyone_calls_a_draw_when_all_are_exhausted(narrator, outsider, narrated):
    for name in ("Brine", "Sable", "Marrow"):
        make_move(narrator, narrated, "Deal damage", target=name, amount=7)
    assert "The fight is drawn" in act(outsider, narrated, "Call it a draw")


def test_rule_20_the_site_passes_for_the_unconscious(narrator, tusk, narrated):
    add_state(narrator, narrated, "Sable", "Unconscious")
    page = act(tusk, narrated, "Pass")
    assert awaited(page) == ["Marrow"]
    assert "Sable is allowed no actions" in page.slips[-1]


@pytest.mark.parametrize(
    ("passes", "removed", "next_up", "rotation"),
    [(0, "Brine", "Sable", 1), (1, "Sable", "Marrow", 1), (2, "Marrow", "Brine", 2)],
)
def test_removing_the_fighter_on_turn_gives_the_next_a_full_clock(
    wait, narrator, tusk, grenadia, narrated, passes, removed, next_up, rotation
):
    for each in (tusk, grenadia)[:passes]:
        make_move(each, narrated, "Pass")
    wait(hours=70)
    page = act(narrator, narrated, "Remove a fighter", target=removed)
    assert (awaited(page), result(tusk, narrated)["rotation"]) == ([next_up], rotation)
    assert fresh(narrated).deadline == now() + timedelta(hours=72)


def test_rule_15_priority_changes_with_the_rotation(
    wait, narrator, tusk, grenadia, outsider, narrated
):
    add_state(narrator, narrated, "Sable", "Cowed")
    deadline = fresh(narrated).deadline
    wait(hours=1)
    page = act(narrator, narrated, "Set Priority", target="Marrow", priority=99)
    assert (awaited(page), fresh(narrated).deadline) == (["Brine"], deadline)
    assert "2 turns" in row(page, "Sable")
    for each in (tusk, grenadia, outsider):
        page = act(each, narrated, "Pass")
    assert order(page) == ["Marrow", "Brine", "Sable"]


def test_rule_14_sheet_and_clash_agree_on_when_a_state_ends(
    narrator, tusk, grenadia, outsider, brine, marrow, narrated
):
    make_move(tusk, narrated, "Pass")
    for name in ("Brine", "Marrow"):
        add_state(narrator, narrated, name, "Cowed", turns=1)
    make_move(grenadia, narrated, "Pass")
    for each, character in ((outsider, marrow), (tusk, brine)):
        assert "Cowed" in each.get(character)
        assert "− 5 Cowed" in act(each, narrated, "Attack", scores="body:body").slips[-1]
        assert "Cowed" not in each.get(character)


def test_a_narrator_with_no_fighter_is_told_when_to_begin(narrator, narrated):
    assert narrator.get("/inbox/").text.count("Begin the encounter: ") == 1


def test_a_narrator_undoes_a_slip_of_their_own(narrator, narrated):
    page = act(narrator, narrated, "Deal damage", target="Sable", amount=20)
    assert "Absolution" in row(page, "Sable")
    assert "7 / 7" in row(act(narrator, narrated, "Undo the last turn", reason="A typo."), "Sable")


def test_creatures_keep_together_and_get_no_rematch(narrator, tusk, brine):
    encounter = opened(narrator, allies="Brine")
    make_move(tusk, encounter, "Accept the invitation")
    for name in ("Wolf", "Cub"):
        make_move(narrator, encounter, "Add a creature", name=name)
    assert "Side 2" in row(act(narrator, encounter, "Begin the encounter"), "Cub")
    assert act(tusk, encounter, "Yield").moves == []


def test_a_take_back_does_not_wait_for_those_who_are_out(narrated, tusk, grenadia, outsider):
    make_move(outsider, narrated, "Yield")
    make_move(tusk, narrated, "Attack")
    post_move(tusk, narrated, "Ask to take back")
    asked = ["Refuse the take-back" in each.get(narrated).moves for each in (grenadia, outsider)]
    assert asked == [True, False]
    assert awaited(act(grenadia, narrated, "Allow the take-back")) == ["Brine"]


def test_a_take_back_cannot_bring_back_a_player_who_has_left(narrated, tusk, grenadia, outsider):
    make_move(tusk, narrated, "Attack")
    delete_account(player=outsider.user, erase_talk=False)
    post_move(tusk, narrated, "Ask to take back")
    page = act(grenadia, narrated, "Allow the take-back")
    assert awaited(page) == ["Brine"]
    assert "removed" in row(page, "Marrow")


def test_a_narrator_cannot_undo_a_moderators_ruling(narrated, narrator, grenadia, governor):
    make_ruling(governor, narrated, "Correct HP", name="Sable", health=2)
    page = grenadia.get(f"/posts/{narrated.moves().last().post_id}/").follow("Dispute")
    press(page, "Dispute it", text="Unfair.")
    page = narrator.get(narrated).play("Settle the dispute", uphold=True, reason="It is.")
    assert "A moderator has stepped in" in page.error


def test_an_appeal_brings_back_a_creature_that_was_undone(narrated, narrator, tusk, governor):
    make_move(narrator, narrated, "Add a creature", name="Rat")
    post_move(narrator, narrated, "Undo the last turn", reason="No rats.")
    press(tusk.get("/rulings/").follow("Appeal"), "Appeal", text="Rats!")
    make_ruling(governor, Case.objects.get(), "Overturn")
    assert "Rat" in order(act(tusk, narrated, "Pass"))
