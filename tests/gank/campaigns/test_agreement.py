"""A sheet, its fight, its scene and the chronicle agree with one another."""

from board.images import post_images
from gank.campaigns import membership
from gank.models import Campaign, Character, WaitingClash
from tests.factories import fresh, make_character, picture
from tests.gank.campaigns import steps
from tests.gank.campaigns.steps import in_the_party, open_scene, start_fight, tasks, was_told
from tests.gank.campaigns.test_challenges import CLIMB
from tests.gank.campaigns.test_powers import FROST
from tests.gank.steps import post_move, press
from tests.moves import make_move


def chronicle(reader, campaign):
    return reader.get(campaign).follow("hronicle")


def test_a_narrator_who_brings_in_a_character_speaks_as_the_narrator(
    campaign, narrator, brine, sable, thug, tusk
):
    fight = start_fight(narrator, open_scene(campaign, narrator, brine), thug)
    post_move(narrator, fight, "Bring in", "A door bangs.", character=sable.pk)
    make_move(narrator, fight, "Deal damage", "The roof falls.")
    for page in (tusk.get(fight), chronicle(tusk, campaign)):
        posts = [it for it in page.select(".post.as-persona") if it.cssselect(".prose")]
        assert [it.cssselect(".who b")[0].text_content() for it in posts[-2:]] == ["Narrator"] * 2


def test_rewards_and_time_are_in_the_chronicle(campaign, scene, narrator, thug, tusk):
    make_move(narrator, campaign.talk, "A week passes")
    fight = start_fight(narrator, scene, thug)
    post_move(narrator, fight, "Grant a feat", name="Brine", circumstance="A leap", scores=["body"])
    assert {"A week passes", "Brine earns a point"} <= set(
        chronicle(tusk, campaign).texts(".outcome")
    )


def test_a_narrator_sees_that_a_copied_build_is_over_the_campaigns_points(campaign, narrator, tusk):
    Campaign.objects.update(score_points=12, extra_points=0)
    make_character(tusk, "Giant")
    press(tusk.get(f"{campaign.get_absolute_url()}").follow("character").follow("Copy one"), "Copy")
    page = narrator.get(Character.objects.get(campaign=campaign))
    assert "starts at 12 points for scores and 0" in page.texts("#build-faults")[0]


def test_a_narrator_rewards_their_own_character_nowhere(campaign, scene, narrator):
    own = in_the_party(campaign, narrator, narrator, "Mine").pk
    feat = narrator.get(scene).play(
        "Grant a feat", character=own, circumstance="A leap", scores=["body"]
    )
    swag = narrator.get(scene).play("Give swag", character=own, words="A crown")
    assert all("Select a valid choice" in each.error for each in (feat, swag))
    form = narrator.get(f"/gank/characters/{own}/feat/")
    button = form.texts("main button.primary")[0]
    assert "you narrate alone" in form.submit(button, circumstance="A leap", scores=["body"]).error
    form = narrator.get(f"/gank/characters/{own}/").follow("Propose an attribute")
    assert "you narrate alone" in form.submit("Send", **FROST, kind="item").error


def test_time_is_not_undone_nor_the_cast_changed_during_a_fight(scene, narrator, thug, brine):
    Character.objects.filter(pk=brine.pk).update(at_rest=False, integrity=1)
    make_move(narrator, scene, "A week passes")
    start_fight(narrator, scene, thug)
    assert (
        "in the middle of"
        in narrator.get(scene).play("Undo a reward, an effect or the passing of time").error
    )
    form = narrator.get(thug).follow("Change the sheet")
    assert "Correct it there" in form.submit("Save", body=30).error
    assert not form.submit("Save", notes="Sullen.").error


def test_a_fight_is_not_reopened_in_a_closed_scene(scene, narrator, thug):
    fight = start_fight(narrator, scene, thug)
    make_move(narrator, fight, "End it as a draw")
    make_move(narrator, scene, "Close the scene", "So it ended.")
    assert "has closed" in narrator.get(fight).play("Undo the last turn").error


def test_one_undo_takes_back_every_copy(scene, narrator, thug):
    fight = start_fight(narrator, scene, thug)
    before = narrator.get(fight).texts(".fighters a")
    post_move(narrator, fight, "Bring in", count=12)
    assert (
        narrator.play(fight, "Undo the last turn", reason="Too many.").texts(".fighters a")
        == before
    )


def test_a_clash_in_another_scene_lapses_when_a_fight_starts(
    campaign, scene, narrator, brine, sable, thug, tusk, grenadia
):
    post_move(tusk, scene, "Clash with somebody", target=sable.pk)
    start_fight(narrator, open_scene(campaign, narrator, sable, title="The inn"), thug)
    assert (WaitingClash.objects.count(), "Answer the clash" in tasks(grenadia)) == (0, False)
    assert was_told(tusk, "lapses")
    assert "lapses" in tusk.get(scene).texts(".post")[-1]


def test_undoing_an_arrival_frees_the_character(campaign, narrator, brine, sable, thug, grenadia):
    fight = start_fight(narrator, open_scene(campaign, narrator, brine), thug)
    post_move(narrator, fight, "Bring in", character=sable.pk)
    assert not fresh(sable).at_rest
    post_move(narrator, fight, "Undo the last turn", reason="Not yet.")
    assert (fresh(sable).at_rest, tasks(grenadia)) == (True, [])
    post_move(narrator, fight, "Bring in", character=sable.pk)


def test_a_picture_that_is_used_twice_is_in_the_download_twice(campaign, scene, narrator):
    art = post_images.add(player=narrator.user, picture=picture(), alt="The map")
    for words in ("Here it is.", "Look again."):
        steps.say(narrator.get(scene), f"{words} {art.tag}")
    assert chronicle(narrator, campaign).follow("Download").html.count('src="data:image/webp') == 2


def test_a_removed_member_who_posts_is_told_why_and_keeps_the_text(campaign, scene, narrator, tusk):
    page = tusk.get(scene)
    membership.remove(player=narrator.user, campaign=fresh(campaign), member=tusk.user)
    refused = steps.say(page, "My long reply.")
    assert (refused.status, refused.texts("#kept")) == (404, ["My long reply."])
    assert "or are one no longer" in refused


def test_one_who_leaves_after_a_challenge_is_not_asked_to_answer_a_clash(
    scene, narrator, grenadia, brine, sable
):
    WaitingClash.objects.create(
        scene_id=scene.pk,
        actor=brine,
        target=sable,
        move={"with_": "body", "against": "body", "using": []},
        may_be_refused=True,
    )
    narrator.play(scene, "Set a challenge", **CLIMB | {"failure": "leave"})
    grenadia.play(scene, "Face the challenge")
    assert not WaitingClash.objects.exists()


def test_hiding_the_numbers_again_hides_a_creatures(campaign, scene, narrator, thug):
    fight = start_fight(narrator, scene, thug)
    fight.seats.filter(name="Thug").update(sheet_url="")  # as one that was added in the fight
    for is_hidden in (False, True):
        narrator.get(f"{campaign.get_absolute_url()}rules/edit/").submit(
            "Save", hides_numbers=is_hidden
        )
        hidden = [each.name for each in fresh(fight).combatants if each.is_hidden]
        assert hidden == ["Thug"] * is_hidden


def test_a_field_that_is_kept_while_typing_is_never_marked_invalid(scene, narrator, brine):
    page = narrator.get(scene).play("Grant a feat")
    assert page.select("[name=feat-scores][aria-invalid]")
    assert "aria-invalid" not in page.select("[name=feat-circumstance]")[0].attrib
