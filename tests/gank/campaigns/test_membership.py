"""Leaving, removal, who narrates, and the end. A campaign is never stranded."""

import pytest

from board.inbox.tasks import PlayerTasks
from tests.board.steps import notifications
from tests.factories import PASSWORD, fresh
from tests.gank.campaigns.steps import (
    in_the_cast,
    link_of,
    members_page,
    narrators,
    open_scene,
    say,
    settings_page,
    stage,
    start_fight,
    suspend,
    tasks,
    was_told,
)
from tests.gank.steps import assert_ledger_adds_up, awaited, confirm, post_move, press
from tests.moves import make_move


def leave(player, campaign):
    return members_page(player, campaign).confirm("Leave the campaign")


def delete_account(player, _):
    form = player.get("/accounts/delete/")
    return form.submit("Delete it for good", name=player.user.username, password=PASSWORD)


def test_a_member_leaves_and_comes_back(campaign, scene, narrator, tusk, grenadia, brine):
    say(grenadia.get(scene), "Sable waits.")
    assert "You have left" in leave(tusk, campaign)
    assert tusk.get(brine).status == 404
    assert (tasks(tusk), notifications(tusk)) == ([], [])
    assert narrator.get(campaign).texts("#party a") == ["Sable"]
    assert was_told(narrator, "tusk leaves")
    assert stage(narrator, scene) == "Waiting for narrator Sable"

    press(tusk.get(link_of(narrator, campaign)), "Join the campaign")
    press(narrator.get("/inbox/").follow("Approve the character"), "Approve Brine")
    assert tusk.get(campaign).texts("#party a") == ["Brine", "Sable"]


def test_removal_forfeits_the_fight_and_renews_the_link(
    campaign, scene, thug, narrator, tusk, brine
):
    fight, link = start_fight(narrator, scene, thug), link_of(narrator, campaign)
    other_tab = members_page(narrator, campaign)
    confirm(members_page(narrator, campaign), "Remove tusk")
    assert notifications(tusk) == ["narrator has removed you from their campaign"]
    assert [tusk.get(each).status for each in (link, campaign, fight)] == [404] * 3
    assert fresh(fight).position.fighter("Brine").out
    assert "tusk is not a member" in other_tab.submit("Remove tusk").error
    assert_ledger_adds_up(brine)


def test_an_undo_does_not_wait_on_a_player_who_has_left(campaign, scene, thug, narrator, tusk):
    fight = start_fight(narrator, scene, thug)
    make_move(tusk, fight, "Pass")
    leave(tusk, campaign)
    page = narrator.play(fight, "Undo the last turn", reason="Too soon.")
    assert awaited(page) != ["Brine"]
    assert not tusk.user.fight_tasks.exists()


def test_a_second_narrator_acts_only_on_later_ones(campaign, thug, narrator, tusk, grenadia):
    assert tusk.get(thug).status == 404
    confirm(members_page(narrator, campaign), "Make a narrator of tusk")
    assert was_told(grenadia, "tusk now narrates")
    assert "Change the sheet" in tusk.get(thug)
    buttons = members_page(tusk, campaign).texts("button")
    assert [each for each in buttons if each.startswith("Remove")] == ["Remove grenadia"]
    senior = f"/gank/campaigns/{campaign.pk}/members/{narrator.user.pk}/"
    assert [tusk.post(senior, {"do": it}).status for it in ("remove", "dismiss")] == [403, 403]
    assert grenadia.post(senior, {"do": "remove"}).status == 403

    press(members_page(narrator, campaign), "Make a player of tusk")
    assert tusk.get(thug).status == 404
    assert "needs a narrator" in narrator.post(senior, {"do": "dismiss"}).error


def test_handing_over_passes_on_the_cast_and_what_waits(
    campaign, brine, thug, narrator, tusk, grenadia
):
    scene = open_scene(campaign, narrator, brine)
    say(tusk.get(scene), "Brine waits.")
    assert "Waiting for narrator" in stage(tusk, scene)
    confirm(members_page(narrator, campaign), "Hand over to grenadia")
    assert narrators(campaign) == ["grenadia"]
    assert fresh(thug).owner == grenadia.user
    assert (tasks(narrator), tasks(grenadia)) == ([], ["Post in the scene"])
    assert "Waiting for grenadia" in stage(tusk, scene)
    assert ["Private notes" in each.get(campaign) for each in (narrator, grenadia)] == [False, True]


@pytest.mark.parametrize("go", [leave, delete_account])
def test_the_last_narrator_passes_it_to_the_longest_standing(
    go, campaign, sable, narrator, tusk, grenadia
):
    captain = in_the_cast(campaign, narrator, "Captain", recurs=True, mind=20)
    scene = open_scene(campaign, narrator, sable, captain)
    fight = start_fight(narrator, scene)
    assert not go(narrator, campaign).error
    assert narrators(campaign) == ["tusk"]
    assert was_told(grenadia, "tusk now narrates")
    assert fresh(captain).is_active
    assert "Captain" in tusk.play(fight, "Attack").slips[-1]


def test_a_new_narrator_can_undo_the_end_of_an_earlier_fight(
    campaign, sable, thug, narrator, tusk, grenadia
):
    fight = start_fight(narrator, open_scene(campaign, narrator, sable, thug))
    make_move(grenadia, fight, "Yield")
    leave(narrator, campaign)
    post_move(tusk, fight, "Take over as narrator")
    post_move(tusk, fight, "Undo the last turn", reason="A slip of the thumb.")
    assert fresh(fight).is_open


def test_a_member_steps_in_while_every_narrator_is_suspended(
    campaign, sable, thug, narrator, tusk, grenadia, officer
):
    fight = start_fight(narrator, open_scene(campaign, narrator, sable, thug))
    aside = open_scene(campaign, narrator, sable, title="The inn")
    say(grenadia.get(aside), "Sable waits.")
    assert tusk.post(f"/gank/campaigns/{campaign.pk}/step-in/").status == 403
    suspend(officer, narrator)
    second = grenadia.get(campaign)
    confirm(tusk.get(campaign), "Step in as narrator")
    assert second.submit("Step in as narrator").status == 403
    assert narrators(campaign) == ["narrator", "tusk"]
    assert fresh(fight).narrator == tusk.user
    assert "Post in the scene" in tasks(tusk)
    assert not tusk.get(thug).follow("Change the sheet").submit("Save", name="Bruiser").error


def test_an_ended_campaign_is_read_left_and_reopened(
    campaign, scene, thug, narrator, tusk, grenadia, outsider
):
    fight, link = start_fight(narrator, scene, thug), link_of(narrator, campaign)
    settings = settings_page(narrator, campaign)
    assert f"First bring “{fight}” to an end" in settings.submit("End the campaign").error
    make_move(narrator, fight, "End it as a draw")
    stale = tusk.get(scene)
    confirm(settings, "End the campaign")
    assert was_told(tusk, "ends the campaign")
    assert "has ended" in say(stale, "Wait!").error
    assert "Fog rolls in." in tusk.get(campaign).follow("Read the chronicle")
    assert tasks(tusk) == tasks(narrator) == []
    assert "has ended" in outsider.get(link).submit("Join the campaign").error
    assert "You have left" in leave(grenadia, campaign)

    press(narrator.get(campaign), "Reopen it")
    assert not say(tusk.get(scene), "Once more.").error


def test_what_an_ended_campaign_waited_on_costs_later_pages_nothing(
    campaign, scene, narrator, tusk, django_assert_num_queries
):
    assert tasks(tusk) == ["Post in the scene"]
    confirm(settings_page(narrator, campaign), "End the campaign")
    assert tasks(tusk) == []
    player = fresh(tusk.user)
    with django_assert_num_queries(1):
        assert PlayerTasks(player).count == 0


def test_a_campaign_ends_when_its_last_member_leaves(
    campaign, scene, thug, narrator, tusk, grenadia, officer
):
    fight = start_fight(narrator, scene, thug)
    for each in (narrator, tusk, grenadia):
        assert "You have left" in leave(each, campaign)
    assert "This campaign has ended" in officer.get(campaign)
    assert not fresh(fight).is_open


def test_an_ended_campaign_can_be_made_members_only(campaign, narrator, tusk, visitor):
    readers = f"/gank/campaigns/{campaign.pk}/readers/"
    for button in ("Let everyone read", "End the campaign"):
        confirm(settings_page(narrator, campaign), button)
    assert "Let only members read" not in tusk.get(campaign)
    assert tusk.post(readers, {"readers": "members"}).status == 403
    assert visitor.get(campaign).status == 200

    page = narrator.get(campaign).submit("Let only members read")
    assert visitor.get(campaign).status == 404
    assert "This campaign has ended" in page
    assert "Let only members read" not in page
    assert "has ended" in narrator.post(readers, {"readers": "everyone"}).error
