"""A narrator's rewards, and story time. Each is in the ledger, and can be undone."""

import pytest

from gank.models import CatalogueEntry
from tests.factories import fresh
from tests.gank.campaigns.steps import option, start_fight, tasks, was_told
from tests.gank.steps import assert_ledger_adds_up, confirm, post_move, press
from tests.moves import make_move


def undo(narrator, thread, words):
    page = narrator.get(thread)
    return page.play("Undo a reward, an effect or the passing of time", earlier=option(page, words))


def swag(character):
    return [str(each) for each in character.swag.all()]


@pytest.fixture
def wounded(campaign, scene, brine, thug, narrator):
    """Brine is down to Integrity 2, and the fight is over."""
    fight = start_fight(narrator, scene, thug)
    make_move(narrator, fight, "Deal damage", target="Brine", amount=5)
    make_move(narrator, fight, "End it as a draw")
    return fight


def test_swag_is_given_taken_and_each_undone(campaign, scene, brine, narrator, tusk):
    assert "Give swag" not in tusk.get(scene).moves
    assert "Either pick an item" in narrator.get(scene).play("Give swag").error
    post_move(narrator, scene, "Give swag", item=CatalogueEntry.objects.get(slug="cutlass").pk)
    post_move(narrator, campaign.talk, "Give swag", words="A map")
    assert was_told(tusk, "Brine gets A map")
    stale = narrator.play(scene, "Take swag")
    assert swag(brine) == ["A map"]

    undo(narrator, campaign.talk, "loses Cutlass")
    assert stale.play("Undo a reward, an effect or the passing of time").status == 409
    undo(narrator, scene, "gets A map")
    assert swag(brine) == ["Cutlass"]
    assert was_told(tusk, "Undone: Brine gets A map")
    assert len(tusk.get(scene).select(".post.undone")) == 1
    assert "A map was taken back by narrator" in tusk.get(brine)


def test_a_gift_that_was_passed_on_is_undone_where_it_is(
    scene, brine, sable, narrator, tusk, grenadia
):
    post_move(narrator, scene, "Give swag", words="A map")
    confirm(tusk.get(f"/gank/swag/{brine.swag.get().pk}/"), "Give", to="Sable")
    undo(narrator, scene, "gets A map")
    assert swag(sable) == []
    assert was_told(grenadia, "Undone: Brine gets A map")


def test_a_feat_is_undone_even_once_its_point_is_placed(scene, brine, narrator, tusk):
    feat = {"circumstance": "Held the gate", "scores": ["body"]}
    page = narrator.play(scene, "Grant a feat", **feat)
    assert "already has a feat for that" in page.play("Grant a feat", **feat).error
    confirm(tusk.get("/inbox/").follow("Place a point"), "Put it in Body")
    undo(narrator, scene, "earns a point")
    assert (fresh(brine).body, fresh(brine).ranking, brine.feats.count()) == (18, 0, 0)
    assert_ledger_adds_up(brine)


def test_rest_runs_on_story_time(wait, wounded, campaign, scene, brine, narrator, tusk):
    wait(days=2)
    assert "when a narrator says" in tusk.post(f"/gank/characters/{brine.pk}/rest/").error
    assert "Brine is rested and whole" in narrator.play(scene, "A night passes").slips[-1]
    assert (fresh(brine).integrity, fresh(brine).at_rest) == (7, True)
    assert "Day 2" in tusk.get(campaign)
    assert "Undo the last turn" not in narrator.get(wounded).moves

    undo(narrator, scene, "A night")
    assert (fresh(brine).integrity, fresh(brine).at_rest) == (2, False)
    assert "Day 1" in tusk.get(campaign)
    assert "Undo the last turn" in narrator.get(wounded).moves
    assert_ledger_adds_up(brine)


def test_time_is_undone_latest_first(wounded, scene, brine, narrator):
    """Or a character would be wounded again after a week that still stands."""
    make_move(narrator, scene, "A night passes")
    make_move(narrator, scene, "A week passes")
    assert "More time has passed since" in undo(narrator, scene, "A night").error
    undo(narrator, scene, "A week")
    assert fresh(brine).integrity == 7
    undo(narrator, scene, "A night")
    assert fresh(brine).integrity == 2


def test_a_night_is_not_undone_under_a_running_fight(wounded, scene, brine, narrator):
    make_move(narrator, scene, "A night passes")
    fight = start_fight(narrator, scene)
    assert str(fight) in undo(narrator, scene, "A night").error
    assert not narrator.get(scene).select(".post.undone")
    assert "cannot rest in the middle" in narrator.play(scene, "A night passes").slips[-1]


def test_training_runs_on_story_time(wait, scene, brine, narrator, tusk):
    press(tusk.get(brine).follow("Train"), "Start the course", score="mind")
    wait(days=8)
    assert "6 days of training left" in narrator.play(scene, "A night passes").slips[-1]
    assert "Place a point" not in tasks(tusk)
    make_move(narrator, scene, "A week passes")
    confirm(tusk.get("/inbox/").follow("Place a point"), "Put it in Mind")
    assert fresh(brine).mind == 13

    undo(narrator, scene, "A week")
    assert fresh(brine).mind == 12
    assert "It needs 6 more days of story time" in tusk.get(brine)
    assert_ledger_adds_up(brine)
