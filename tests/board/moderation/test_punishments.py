import pytest

from board.models import Case, Punishment
from tests.board.moderation.steps import preview, use_tool
from tests.factories import NationFactory, UserFactory, answer, fresh
from tests.gank.steps import press
from tests.moves import make_move


def punish(moderator, player, kind):
    use_tool(moderator, player.user, "Warn, mute", kind=kind, days=2, reason="Spamming.")


def test_a_warning_is_shown_until_it_ends(officer, tusk, wait):
    punish(officer, tusk, "warning")
    assert "Spamming." in tusk.get("/").error
    wait(days=2, minutes=1)
    assert not tusk.get("/").error


def test_a_muted_player_moves_but_does_not_speak(war, officer, tusk):
    punish(officer, tusk, "mute")
    for page in (
        tusk.get(war).submit("Post out of", text="Hey"),
        tusk.get(war).play("Attack", "Hey"),
    ):
        assert (page.status, page.select("textarea")[0].value.strip()) == (403, "Hey")
    assert "10 damage" in tusk.play(war, "Attack").slips[-1]


def test_a_banned_player_finishes_fights_but_starts_none(war, brine, officer, tusk, grenadia):
    make_move(tusk, war, "Attack")
    punish(officer, tusk, "ban")
    NationFactory(name="Icemark")
    assert "banned" in tusk.post(
        "/jimothy/declare/", {"nation": war.belligerents[0].nation_id, "enemies": "Icemark"}
    )
    page = tusk.get("/gank/encounters/new/").submit("Open the encounter", open_to_all=True)
    assert "banned from starting" in page.error
    make_move(grenadia, war, "Attack")
    assert "Victory" in tusk.play(war, "Attack")


def test_a_suspended_player_can_only_read_and_appeal(war, officer, governor, tusk):
    writing = tusk.get(war)
    punish(officer, tusk, "suspension")
    assert tusk.get(war).moves == []
    page = writing.play("Attack", "My best work.")
    assert (page.status, page.select("textarea")[0].value) == (403, "My best work.")
    press(tusk.get("/").follow("See the ruling").follow("Appeal"), "Appeal", text="Sorry.")
    use_tool(governor, Case.objects.get(), "Overturn")
    assert tusk.get(war).play("Attack").status == 200


@pytest.mark.parametrize("ending", ["lifted", "served"])
def test_a_level_penalty_gives_the_level_back(tusk_reach, officer, wait, ending):
    use_tool(officer, tusk_reach, "Level penalty", days=3)
    assert (fresh(tusk_reach).level, fresh(tusk_reach).max_hp) == (0, 15)
    if ending == "lifted":
        use_tool(officer, Punishment.objects.get(), "Lift it")
    wait(days=0 if ending == "lifted" else 4)
    assert fresh(tusk_reach).level == 1
    wait(days=9)
    assert fresh(tusk_reach).level == 1


def test_an_officer_cannot_act_on_the_governor_or_undo_their_work(officer, governor, tusk):
    fellow = UserFactory(is_staff=True)
    assert "not below you" in preview(officer, fellow, "Warn", kind="mute").error
    assert "no longer applies" in answer(officer, governor.user, "punish").error
    theirs = NationFactory(owner=governor.user)
    assert "act on the governor" in preview(officer, theirs, "Correct the level").error
    punish(governor, tusk, "mute")
    assert "governor has ruled" in preview(officer, Punishment.objects.get(), "Lift").error
