from datetime import timedelta

import pytest

from broadside.replay import replay
from tests.factories import fresh

GIVE, ASK = "Give your opponent 24 more hours", "Ask to take back your last move"


@pytest.fixture(params=["war", "encounter"])
def fight(request, wait):
    """Under way, with tusk to move."""
    fight = request.getfixturevalue(request.param)
    for name in ("tusk", "grenadia"):
        harmless = {"defense_forces": "1000"} if request.param == "war" else {}
        request.getfixturevalue(name).play(fight, "Attack", **harmless)
    return fight


def test_time_is_given_to_an_opponent_and_never_to_oneself(fight, tusk, grenadia, wait):
    deadline = fresh(fight).deadline
    assert GIVE not in tusk.get(fight).moves
    grenadia.play(fight, GIVE)
    assert fresh(fight).deadline == deadline + timedelta(hours=24)
    wait(hours=95)
    tusk.play(fight, "Attack")
    assert not replay(fresh(fight).record())["over"]


def test_rule_20_extra_time_cannot_be_used_to_grow(war, tusk, grenadia):
    for player in (tusk, grenadia):
        player.play(war, "Attack", defense_forces="2000")
    grenadia.play(war, GIVE)
    page = tusk.play(war, "Attack", defense_forces="9000")
    assert "2 damage to Grenadia" in page.slips[-1]


def test_a_move_is_taken_back_by_consent(fight, tusk, grenadia):
    before = fresh(fight).summary
    tusk.play(fight, "Attack")
    assert ASK not in grenadia.get(fight).moves
    assert "Allow the take-back" not in tusk.play(fight, ASK).moves
    assert "asks to take back" in grenadia.get("/inbox/")
    page = grenadia.play(fight, "Allow the take-back")
    assert (len(page.select(".undone")), fresh(fight).summary) == (1, before)


@pytest.mark.parametrize("answer", ["Refuse the take-back", "Attack"])
def test_a_take_back_ends_with_a_refusal_or_the_next_move(fight, tusk, grenadia, answer):
    tusk.play(fight, "Attack")
    tusk.play(fight, ASK)
    page = grenadia.play(fight, answer)
    assert "Allow the take-back" not in page.moves
    assert not page.select(".undone")


def test_a_rematch_is_a_new_fight_that_the_other_must_accept(fight, tusk, grenadia):
    grenadia.play(fight, "Surrender" if fight.game == "jimothy" else "Yield")
    page = grenadia.play(fight, "Ask for a rematch", "Again!")
    assert not page.url.startswith(fight.get_absolute_url())
    assert tusk.get("/inbox/").follow("Answer the").texts(".prose") == ["Again!"]


def test_a_rematch_is_asked_for_once_and_linked(fight, tusk, grenadia):
    grenadia.play(fight, "Surrender" if fight.game == "jimothy" else "Yield")
    too_slow = tusk.get(fight)
    grenadia.play(fight, "Ask for a rematch", "Again!")
    assert "There is one already" in too_slow.play("Ask for a rematch").error
    assert tusk.get(fight).follow("Rematch").texts(".prose") == ["Again!"]


def test_an_offer_to_stop_is_told_to_the_other_player(fight, tusk, grenadia):
    tusk.play(fight, "Offer peace" if fight.game == "jimothy" else "Offer a draw")
    assert " offers " in grenadia.get("/inbox/").texts("#notices a")[0]
    assert " offers " not in tusk.get("/inbox/")
