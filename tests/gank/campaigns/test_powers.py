from gank.models import CatalogueEntry, MoveKind, StateKind
from tests.board.steps import notifications
from tests.factories import fresh
from tests.gank.campaigns.steps import start_fight, tasks
from tests.gank.steps import act, assert_ledger_adds_up

FROST = {"name": "Frost Bite", "description": "Cold teeth.", "skill_cost": 0}
CHILLED = {"inflicts": "new", "state_name": "Chilled", "state_ability": "mind"}


def power_form(narrator, campaign):
    return narrator.get(campaign).follow("House rules").follow("Add a power")


def test_one_form_makes_an_attribute_with_its_move_and_its_state(campaign, narrator):
    page = power_form(narrator, campaign).submit("Add it", **FROST, **CHILLED)
    assert "Body +5 against Body, deals damage, leaves them Chilled (−5 Mind, 2 turns)" in page
    assert CatalogueEntry.objects.get(name="Frost Bite").price == 3


def test_a_refused_power_names_its_cause_and_leaves_nothing(campaign, narrator):
    form = power_form(narrator, campaign)
    assert "chained for ever" in form.submit("Add it", **FROST, **CHILLED, allows="none").error
    assert "must cost" in form.submit("Add it", **FROST, does="restores").error
    assert (
        "Another has this name"
        in form.submit("Add it", **FROST | CHILLED | {"state_name": "cowed"}).error
    )
    assert not any(
        it.objects.filter(campaign=campaign) for it in (CatalogueEntry, MoveKind, StateKind)
    )


def test_a_player_proposes_one_and_the_narrator_prices_it(
    scene, narrator, tusk, grenadia, brine, thug
):
    tusk.get(brine).follow("Propose an attribute").submit("Send", **FROST, pay_from="mind")
    assert "Frost Bite" in tusk.get(brine)
    assert "Frost Bite" not in grenadia.get(brine)
    assert "Price the proposal" in tasks(narrator)
    form = narrator.get(brine).follow("Price and approve it")
    assert "has only 12 in Mind" in form.submit("Approve it", price=13).error
    form.submit("Approve it", price=4, amount=3)
    assert (fresh(brine).mind, "has approved Frost Bite" in notifications(tusk)[0]) == (8, True)
    assert_ledger_adds_up(brine)
    fight = start_fight(narrator, scene, thug)
    assert "+ 3 Frost Bite" in act(tusk, fight, "Frost Bite").slips[-1]


def test_a_proposal_is_declined(narrator, tusk, brine):
    tusk.get(brine).follow("Propose an attribute").submit("Send", **FROST, kind="item")
    assert "Frost Bite" not in narrator.get(brine).submit("Decline it")
    assert "declined a proposal" in notifications(tusk)[0]
