"""Stunts, hidden numbers, absent players and trying a fight, through their pages."""

import json
import re
from datetime import timedelta

import pytest
import time_machine

from board.moderation import fight_rulings, fight_snapshots
from board.time import now
from gank.models import CatalogueEntry, Encounter
from tests.board.steps import notifications
from tests.factories import fresh, make_character, open_encounter
from tests.gank.campaigns.steps import in_the_cast, open_scene, start_fight, tasks
from tests.gank.steps import act, awaited, row
from tests.moves import make_move

SECRETS = {"mind": 7331, "body": 3, "soul": 7333, "natural_integrity": 7334}


@pytest.fixture
def villain(campaign, narrator):
    """First to act, and beaten only in Body."""
    return in_the_cast(campaign, narrator, "Villain", recurs=True, **SECRETS)


@pytest.fixture
def fight(scene, narrator, villain, thug):
    """The party is to act."""
    fight = start_fight(narrator, scene, villain, thug)
    seats = {each.name: each.pk for each in fight.combatants}
    act(
        narrator,
        fight,
        "Move both",
        **{f"{pk}-0": "pass" for pk in map(seats.get, ("Villain", "Thug"))},
    )
    return fresh(fight)


def propose(player, fight, **terms):
    terms = {"target": "Villain", "scores": "body:body", "effect": "leave"} | terms
    return player.play(fight, "Try a stunt", "Brine offers her a job.", **terms)


def test_the_cast_moves_in_one_post_and_the_party_in_any_order(fight, narrator, tusk, grenadia):
    page = narrator.get(fight)
    assert page.select(".post .lead")[-1].text == "Villain passes\nThug passes"
    assert (awaited(page), tasks(narrator)) == (["Brine", "Sable"], [])
    act(grenadia, fight, "Assist")
    assert "+ 10 Assist" in act(tusk, fight, "Attack", target="Thug").slips[-1]
    assert tasks(narrator) == ["Take your turn"]
    assert [each["type"] for each in fresh(fight).record()["moves"][:2]] == ["pass", "pass"]


def test_a_villain_is_talked_down(fight, narrator, tusk):
    assert "Say what you try" in tusk.get(fight).play("Try a stunt").error
    page = propose(tusk, fight)
    assert ("Attack" in page.moves, fresh(fight).deadline) == (False, None)
    assert (tasks(narrator), tasks(tusk)) == (["Answer the stunt"], [])
    page = act(narrator, fight, "Accept Brine’s stunt")
    assert "Villain yields" in page.slips[-1]
    assert [each["type"] for each in fresh(fight).record()["moves"][-2:]] == ["clash", "yield"]
    assert any("is accepted" in each for each in notifications(tusk))
    assert awaited(page) == ["Sable"]


def test_a_narrator_changes_a_stunt_or_declines_it_at_no_cost(fight, narrator, tusk, grenadia):
    propose(tusk, fight)
    with time_machine.travel(now() + timedelta(days=9)):
        assert "Accept Brine’s stunt" not in grenadia.get(fight).moves
        narrator.play(fight, "Decline Brine’s stunt")
        assert timedelta(hours=71) < fresh(fight).deadline - now() <= timedelta(hours=72)
        propose(tusk, fight)
        changes = {"target": "Thug", "effect": "damage", "effect_amount": 2}
        assert "with changes" in act(narrator, fight, "Accept Brine’s stunt", **changes).slips[-1]
    assert fresh(fight).position.fighter("Thug").integrity == 1


def test_a_narrator_gives_a_good_idea_a_bonus_for_that_clash_alone(fight, narrator, tusk):
    propose(tusk, fight, target="Thug", scores="soul:soul")
    assert "Thug yields" not in narrator.get(fight).preview_of("Accept Brine’s stunt")
    told = act(narrator, fight, "Accept Brine’s stunt", modifier=30).slips[-1]
    assert "with changes: Soul +30 against Thug’s Soul" in told
    assert ("+ 30 for the situation" in told, "Thug yields" in told) == (True, True)
    assert "situation" not in repr(fresh(fight).position.fighter("Brine"))


def test_a_fighter_cannot_be_set_a_challenge(fight, scene, narrator):
    assert "Brine is in the middle of" in narrator.get(scene).play("Set a challenge").error


def test_with_no_narrator_the_opponent_answers(tusk, grenadia):
    duel = open_encounter(
        make_character(tusk, "Oak", mind=20, body=5, soul=5), make_character(grenadia, "Reed")
    )
    make_move(grenadia, duel, "Accept")
    if "Try a stunt" not in tusk.get(duel).moves:
        make_move(grenadia, duel, "Pass")
    propose(tusk, duel, target="Reed", scores="none", effect="state:Cowed")
    page = grenadia.get(duel)
    assert not page.select("[name$=-effect]")
    assert "Cowed" in row(act(grenadia, duel, "Accept Oak’s stunt"), "Reed")


def everything_shown(player, fight, villain):
    base, campaign = fight.get_absolute_url(), fight.campaign
    addresses = [
        *(base + end for end in ("", "chart/", "steps/?move=1", "story/", "record.json")),
        *(f"{base}updates/?since=0", "/accounts/export/", "/inbox/", campaign, villain),
        *(f"{campaign.get_absolute_url()}chronicle/", f"{villain.get_absolute_url()}embed/"),
    ]
    return " ".join(player.get(each).text for each in addresses)


def test_no_page_gives_a_player_the_casts_numbers(fight, villain, narrator, tusk, grenadia):
    page = tusk.get(fight)
    assert page.preview_of("Attack", target="Villain", scores="body:body").endswith(
        "Body 18. You learn the result when you post"
    )
    assert not any("damage" in each for each in page.texts(".best small, #moves option"))
    page = act(tusk, fight, "Attack", target="Villain", scores="body:body")
    assert "Body 18 against Villain’s Body: 2 damage" in page.slips[-1]
    assert row(page, "Villain").startswith("Villain Hurt")
    act(grenadia, fight, "Attack", target="Villain", scores="mind:mind")
    seat = fresh(fight).combatant("Villain").pk
    act(narrator, fight, "Move both", **{f"{seat}-0": "flee"})
    shown = everything_shown(tusk, fight, villain)
    numbers = ("7331", "7333", "7334", "7332", "7321")  # with its Integrity now, and a margin
    assert [it for it in numbers if re.search(rf"\b{it}\b", shown)] == []
    assert all(it in everything_shown(narrator, fight, villain) for it in numbers[:4])

    narrator.get(villain).submit("Reveal them")
    assert "7334" in tusk.get(villain)
    assert "7332 / 7334" in row(tusk.get(fight), "Villain")
    assert tusk.get(f"{fight.get_absolute_url()}record.json").status == 403  # the Thug is hidden
    narrator.get(f"{fight.campaign.get_absolute_url()}rules/edit/").submit(
        "Save", hides_numbers=False
    )
    assert (
        json.loads(tusk.get(f"{fight.get_absolute_url()}record.json").html)["turn_order"] == "sides"
    )


def test_a_moderators_correction_keeps_them_hidden(fight, villain, officer, tusk):
    assert not re.search("733[134]", str(fight_snapshots.thread_facts(fight.pk)))
    terms = {"name": "Villain", "health": 7321, "reason": "A slip."}
    fight_rulings.correct_health(moderator=officer.user, fight=fight, **terms)
    assert fresh(fight).position.fighter("Villain").integrity == 7321
    assert "The Integrity of Villain is corrected" in tusk.get(fight)
    shown = everything_shown(tusk, fight, villain) + tusk.get("/rulings/").text
    assert not re.search(r"\b(7321|7334)\b", shown)


def test_a_clash_in_a_scene_keeps_them_hidden(scene, villain, narrator, tusk):
    make_move(narrator, scene, "Add somebody", character=villain.pk)
    terms = {"target": villain.pk, "scores": "mind:mind"}
    assert "You learn the result" in tusk.get(scene).preview_of("Clash with", **terms)
    assert (
        "Mind 12 against Villain’s Mind: fails" in tusk.play(scene, "Clash with", **terms).slips[-1]
    )


def test_a_narrator_or_a_stand_in_plays_for_an_absent_player(
    fight, narrator, tusk, grenadia, brine
):
    assert "Brine: Pass" not in grenadia.get(fight).moves
    tusk.get(brine).follow("Let another member").submit("Save", stand_in=grenadia.user.pk)
    offered = grenadia.get(fight).moves
    assert ("Brine: Attack" in offered, "Brine: Flee" in offered) == (True, False)
    assert "played by a stand-in" in act(grenadia, fight, "Brine: Attack", target="Thug").slips[-1]
    assert "A stand-in has played Brine" in notifications(tusk)[0]
    assert awaited(act(narrator, fight, "Sable: Pass")) == ["Villain", "Thug"]


def test_the_exhausted_need_not_be_waited_for(fight, narrator, tusk, grenadia):
    make_move(narrator, fight, "Deal damage", target="Thug", amount=3)
    make_move(narrator, fight, "Deal damage", target="Sable", amount=7)
    act(grenadia, fight, "Pass from now on")
    assert awaited(act(tusk, fight, "Pass")) == ["Villain"]
    assert awaited(act(narrator, fight, "Pass (Villain)")) == ["Brine"]
    assert awaited(act(narrator, fight, "Heal", target="Sable", amount=1)) == ["Brine", "Sable"]


def test_a_used_item_leaves_the_sheet_and_an_undo_returns_it(scene, narrator, tusk, brine, thug):
    draught = CatalogueEntry.objects.get(slug="healing-draught")
    brine.swag.create(entry=draught, name=draught.name, equipped=True)
    fight = start_fight(narrator, scene, thug)
    make_move(narrator, fight, "Deal damage", target="Sable", amount=5)
    assert "from Integrity 2 to 6" in act(tusk, fight, "Healing Draught").slips[-1]
    assert "Victory for Brine and Sable" in act(narrator, fight, "End it: this side wins")
    assert not brine.swag.exists()
    narrator.play(fight, "Undo the last turn", reason="Too soon.")
    assert brine.swag.get().equipped


def test_a_narrator_tries_the_fight_first(campaign, narrator, brine, sable):
    wolf = in_the_cast(campaign, narrator, "Wolf", body=17, natural_integrity=4)
    scene = open_scene(campaign, narrator, brine, sable)
    page, count = narrator.get(scene), f"count-{wolf.pk}"
    page = page.submit("Preview", choice="fight", **{"fight-theirs": wolf.pk})
    assert "Likely winners: Brine and Sable, in" in page.preview
    assert "Likely winners: Wolf 1" in page.preview_of("Start a fight", **{count: 8})
    assert fresh(wolf).is_unseen
    page.play("Start a fight", **{count: 2}, by_sides=False)
    position = Encounter.objects.get().position
    assert (len(position.fighters), position.turn_order) == (4, "priority")


def test_a_tried_fight_names_copies_as_the_fight_will(campaign, narrator, brine):
    wolf = in_the_cast(campaign, narrator, "Wolf", body=17, natural_integrity=9)
    leader = in_the_cast(campaign, narrator, "Wolf 1", recurs=True)
    scene, terms = open_scene(campaign, narrator, brine, wolf, leader), {f"count-{wolf.pk}": 2}
    tried = narrator.get(scene).preview_of("Start a fight", **terms)
    narrator.play(scene, "Start a fight", **terms)
    names = [each.name for each in Encounter.objects.get().combatants]
    assert names == ["Brine", "Wolf 2", "Wolf 3", "Wolf 1"]
    assert "Likely winners: Wolf 2, Wolf 3 and Wolf 1" in tried


def test_two_characters_of_one_name_are_refused_before_the_fight(campaign, narrator, brine):
    twin = in_the_cast(campaign, narrator, "brine", recurs=True)
    page = narrator.get(open_scene(campaign, narrator, brine, twin))
    assert "Two of them are called Brine" in page.preview_of("Start a fight")
    assert "Two of them are called Brine" in page.play("Start a fight").error
