"""Scenes, and the clashes in them."""

import pytest

from gank.models import Campaign
from tests.board.moderation.steps import make_ruling
from tests.factories import fresh
from tests.gank.campaigns.steps import (
    in_the_cast,
    in_the_party,
    open_scene,
    say,
    stage,
    start_fight,
    tasks,
    was_told,
)
from tests.gank.steps import assert_ledger_adds_up, post_move, press
from tests.moves import make_move

CLASH, RENAME, REFUSE = "Clash with somebody", "Rename the scene", "Refuse the clash"
ANSWER, POST = "Answer the clash", "Post in the scene"


def test_a_scene_waits_on_its_players_and_then_on_its_narrator(
    scene, brine, narrator, tusk, grenadia
):
    assert stage(narrator, scene) == "Waiting for tusk, grenadia Brine Sable"
    assert was_told(tusk, "“The quay” is waiting for you")
    say(tusk.get(scene), "Back in five minutes.", persona="")
    page = tusk.get("/inbox/").follow(POST)
    page = say(page, "Brine spits.", persona=f"character:{brine.pk}")
    assert "Brine" in page.texts(".post header")[-1]
    assert tasks(tusk) == tasks(narrator) == []
    say(grenadia.get(scene), "Sable sighs.")
    assert tasks(narrator) == [POST]

    post_move(narrator, scene, "Ask players to post", "Well?", players=[tusk.user.pk])
    assert [tasks(each) for each in (narrator, tusk, grenadia)] == [[], [POST], []]
    post_move(narrator, scene, "Ask players to post", players=False)
    assert "Anyone may post" in stage(tusk, scene)


def test_closing_takes_a_recap_and_can_be_undone(campaign, scene, narrator, tusk):
    assert "Close the scene" not in tusk.get(scene).moves
    stale, closing = tusk.get(scene), narrator.get(scene)
    assert "Write a recap" in closing.play("Close the scene").error
    closed = closing.play("Close the scene", "They took ship.")
    assert closing.play("Close the scene", "Again.").status == 409
    assert "This scene is closed" in say(stale, "Wait!").error
    assert tusk.get(campaign).texts("#recaps .prose") == ["They took ship."]
    assert was_told(tusk, "“The quay” has closed")
    assert tasks(tusk) == []

    other_tab = narrator.get(scene)
    assert not closed.play("Reopen the scene").error
    assert other_tab.play("Reopen the scene").status == 409
    assert not tusk.get(campaign).select("#recaps")
    assert was_told(tusk, "“The quay” has reopened")
    assert not say(tusk.get(scene), "Wait!").error


def test_characters_come_on_and_go_off(campaign, brine, sable, narrator, grenadia):
    scene = open_scene(campaign, narrator, brine)
    say(grenadia.get(scene), "Sable strolls up.")
    assert "Sable" in stage(narrator, scene)
    post_move(narrator, scene, "Remove somebody from the scene", character=sable.pk)
    assert "Sable" not in stage(narrator, scene)
    page = narrator.get(scene)
    assert "only one Sable" in page.play("Add somebody to the scene", count=2).error
    assert "Enter Sable" in page.play("Add somebody to the scene").slips[-1]
    assert was_told(grenadia, "Enter Sable")


def test_a_clash_with_the_cast_is_by_the_rules_and_does_no_damage(campaign, brine, narrator, tusk):
    Campaign.objects.update(hides_numbers=False)
    captain = in_the_cast(campaign, narrator, "Captain", recurs=True)
    scene = open_scene(campaign, narrator, brine, captain)
    page = tusk.get(scene)
    preview = page.preview_of(CLASH, scores="body:body")
    slip = page.play(CLASH, "A shove.", scores="body:body").slips[-1]
    assert "18" in slip
    assert "10" in slip
    assert slip.removeprefix("Referee") == preview.removeprefix("If you post this")
    assert tusk.get(scene).play(CLASH, scores="body:soul").status == 409
    assert (fresh(captain).integrity, fresh(brine).at_rest) == (3, True)
    assert tasks(tusk) == []


def test_a_clash_between_players_needs_a_yes(scene, narrator, tusk, grenadia, sable):
    def challenge():
        return tusk.get(scene).play(CLASH, scores="body:body")

    assert "waits for a yes" in challenge().slips[-1]
    assert "18" not in tusk.get(scene).slips[-1]
    assert "still waiting" in challenge().error
    assert "Allow the clash" not in tusk.get(scene).moves
    asked = grenadia.get("/inbox/").follow(ANSWER)
    assert "There is no clash" in asked.play(REFUSE).slips[-1]
    assert was_told(tusk, "There is no clash")
    assert asked.play("Allow the clash").status == 409

    challenge().play("Let the clash drop")
    assert ANSWER not in tasks(grenadia)
    for judge in (grenadia, narrator):
        challenge()
        assert "18" in judge.play(scene, "Allow the clash").slips[-1]
    assert fresh(sable).integrity == 7


def test_a_narrators_clash_needs_no_yes_but_waits_for_a_reaction(campaign, thug, narrator, tusk):
    warded = {
        "integrity": 2,
        "skill_points": 1,
        "attributes": {"ward": 1, "reading": 1, "sailing": 1, "cutting-remark": 1},
    }
    wisp = in_the_party(campaign, narrator, tusk, "Wisp", mind=17, body=4, soul=9, **warded)
    scene = open_scene(campaign, narrator, wisp)
    assert "waits" not in narrator.play(scene, CLASH, scores="body:body").slips[-1]
    assert was_told(tusk, "Thug")
    assert "waits for their Reaction" in narrator.play(scene, CLASH, scores="soul:soul").slips[-1]
    page = tusk.get(scene)
    assert REFUSE not in page.moves
    assert "reacts with Ward" in page.play("Allow the clash", reaction="Ward").slips[-1]
    assert fresh(wisp).skill_points == 0
    make_move(narrator, scene, "A night passes")
    assert fresh(wisp).skill_points == 1
    assert_ledger_adds_up(wisp)


def retire(character, owner, _):
    press(owner.get(character).follow("Retire"), "Retire for good")


def send_back(character, _, narrator):
    press(narrator.get(character).follow("Ask for changes"), "Ask for changes", reason="No.")


@pytest.mark.parametrize("go", [retire, send_back])
def test_no_clash_waits_on_one_who_has_left_the_party(go, scene, sable, narrator, tusk, grenadia):
    post_move(tusk, scene, CLASH)
    assert "Brine challenges Sable" in stage(tusk, scene)
    go(sable, grenadia, narrator)
    assert ANSWER not in tasks(grenadia)
    assert "Sable" not in stage(tusk, scene)


def die(character, owner, _):
    character.alterations.create()
    form = owner.get(character).follow("Write the alteration")
    assert not form.confirm("Write it", text="Drowned", is_death=True).error


@pytest.mark.parametrize("go", [retire, send_back, die])
def test_a_scene_stops_waiting_on_a_player_whose_last_character_leaves_the_party(
    go, campaign, brine, narrator, tusk
):
    wisp = in_the_party(campaign, narrator, tusk, "Wisp")
    scene = open_scene(campaign, narrator, brine, wisp)
    go(wisp, tusk, narrator)
    assert "Waiting for tusk" in stage(narrator, scene)
    go(brine, tusk, narrator)
    assert POST not in tasks(tusk)
    assert stage(tusk, scene).strip() == "Waiting for narrator"


def test_a_retired_character_does_not_keep_its_player_in_a_scene(campaign, brine, narrator, tusk):
    wisp = in_the_party(campaign, narrator, tusk, "Wisp")
    scene = open_scene(campaign, narrator, brine, wisp)
    retire(wisp, tusk, narrator)
    post_move(narrator, scene, "Remove somebody from the scene", character=brine.pk)
    assert (tasks(tusk), tasks(narrator)) == ([], [POST])


def test_a_refused_retirement_leaves_a_scene_waiting(campaign, scene, brine, thug, narrator, tusk):
    start_fight(narrator, open_scene(campaign, narrator, brine, thug, title="The hold"))
    assert "must first finish" in tusk.get(brine).follow("Retire").submit("Retire for good").error
    assert "Waiting for tusk, grenadia" in stage(tusk, scene)


def test_a_member_with_no_character_can_answer_a_scene(campaign, narrator, tusk):
    scene = open_scene(campaign, narrator)
    post_move(narrator, scene, "Ask players to post", players=[tusk.user.pk])
    say(tusk.get(scene), "Still building mine.")
    assert (tasks(tusk), tasks(narrator)) == ([], [POST])


def test_a_scene_stops_waiting_on_a_player_whose_last_character_goes_off(
    campaign, brine, narrator, tusk
):
    wisp = in_the_party(campaign, narrator, tusk, "Wisp")
    scene = open_scene(campaign, narrator, brine, wisp)
    post_move(narrator, scene, "Remove somebody from the scene", character=wisp.pk)
    assert tasks(tusk) == [POST]
    post_move(narrator, scene, "Remove somebody from the scene", character=brine.pk)
    assert (tasks(tusk), tasks(narrator)) == ([], [POST])


def test_a_yes_is_never_picked_for_a_player(scene, tusk, grenadia):
    post_move(tusk, scene, CLASH)
    page = grenadia.get(scene)
    assert "Allow the clash" in page.moves
    assert not page.select("[name=choice][checked]")


def test_a_closed_scenes_main_button_reopens_it(scene, narrator):
    closed = narrator.play(scene, "Close the scene", "They took ship.")
    assert closed.texts("#send .primary .with-script") == ["Reopen the scene"]


def test_the_personas_say_who_is_still_unseen(scene, thug, narrator):
    page = narrator.get(scene)
    assert "Thug (unseen)" in page.texts("#id_persona option")
    page = say(page, "Oi.", persona=f"character:{thug.pk}")
    assert "Thug" in page.texts("#id_persona option")


def test_a_narrator_renames_a_scene(campaign, scene, narrator, tusk):
    assert RENAME not in tusk.get(scene)
    page = narrator.get(scene)
    assert "already" in page.play(RENAME).error
    assert "required" in page.play(RENAME, title="").error
    page = page.play(RENAME, title="The breakwater")
    assert (page.texts("h1"), "renamed" in page) == (["The breakwater"], True)
    assert "Waiting for tusk, grenadia" in stage(tusk, scene)
    assert "The breakwater" in tusk.get("/search/", {"q": "breakwater"}).texts(".listing")[0]
    assert "renamed" not in tusk.get(campaign).follow("Read the chronicle")


def test_a_scene_is_not_given_back_a_title_that_was_removed(scene, narrator, officer):
    make_ruling(officer, scene, "Remove words", what=f"thread.title:{scene.pk}")
    assert "removed those very words" in narrator.get(scene).play(RENAME, title="The quay").error


def test_a_closed_scene_offers_its_narrator_nothing_but_reopening(scene, narrator):
    closed = narrator.play(scene, "Close the scene", "They took ship.")
    refreshed = narrator.post(closed.select("#moves")[0].get("hx-post"))
    for page in (closed, refreshed):
        assert page.select("#play")
        assert not page.select("#say, #id_persona, .whispering")
    assert closed.play("Reopen the scene").select("#say")
