from datetime import timedelta

import pytest

from broadside.replay import replay
from jimothy.models import Nation
from tests.board.steps import notifications
from tests.factories import declare, fresh
from tests.moves import make_move

GIVE, ASK = "Give your opponent 24 more hours", "Ask to take back your last move"
ALLOW = "Allow the take-back"


@pytest.fixture(params=["war", "encounter"])
def fight(request, wait):
    """Under way, with tusk to move."""
    fight = request.getfixturevalue(request.param)
    for name in ("tusk", "grenadia"):
        harmless = {"defense_forces": "1000"} if request.param == "war" else {}
        make_move(request.getfixturevalue(name), fight, "Attack", **harmless)
    return fight


def test_time_is_given_to_an_opponent_and_never_to_oneself(fight, tusk, grenadia, wait):
    deadline = fresh(fight).deadline
    assert GIVE not in tusk.get(fight).moves
    grenadia.play(fight, GIVE)
    assert fresh(fight).deadline == deadline + timedelta(hours=24)
    wait(hours=95)
    make_move(tusk, fight, "Attack")
    assert not replay(fresh(fight).record())["over"]


def test_rule_20_a_gift_of_time_caps_nothing(wait, war, tusk, grenadia):
    for player in (tusk, grenadia):
        make_move(player, war, "Attack", defense_forces="2000")
    grenadia.play(war, GIVE)
    wait(hours=95)
    page = tusk.play(war, "Attack", defense_forces="9000")
    assert "9 damage to Grenadia" in page.slips[-1]


def test_a_move_is_taken_back_by_consent(fight, tusk, grenadia):
    before = fresh(fight).summary
    make_move(tusk, fight, "Attack")
    assert ASK not in grenadia.get(fight).moves
    assert ALLOW not in tusk.play(fight, ASK).moves
    assert "asks to take back" in grenadia.get("/inbox/")
    page = grenadia.play(fight, ALLOW)
    assert (len(page.select(".undone")), fresh(fight).summary) == (1, before)


@pytest.mark.parametrize("answer", ["Refuse the take-back", "Attack"])
def test_a_take_back_ends_with_a_refusal_or_the_next_move(fight, tusk, grenadia, answer):
    make_move(tusk, fight, "Attack")
    make_move(tusk, fight, ASK)
    page = grenadia.play(fight, answer)
    assert ALLOW not in page.moves
    assert not page.select(".undone")


def test_a_rematch_is_a_new_linked_fight_and_is_asked_for_once(fight, tusk, grenadia):
    make_move(grenadia, fight, "Surrender" if fight.game == "jimothy" else "Yield")
    too_slow = tusk.get(fight)
    page = grenadia.play(fight, "Ask for a rematch", "Again!")
    assert not page.url.startswith(fight.get_absolute_url())
    assert tusk.get("/inbox/").follow("Answer the").texts(".prose") == ["Again!"]
    assert "There is one already" in too_slow.play("Ask for a rematch").error
    assert tusk.get(fight).follow("Rematch").texts(".prose") == ["Again!"]


def offer(player, fight):
    make_move(player, fight, "Offer peace" if fight.game == "jimothy" else "Offer a draw")


def test_a_gift_of_time_is_told_and_answers_nothing(fight, tusk, grenadia):
    offer(grenadia, fight)
    make_move(grenadia, fight, ASK)
    grenadia.play(fight, GIVE)
    assert "another 24 hours" in notifications(tusk)[0]
    assert {"Refuse the offer", ALLOW} <= set(tusk.get(fight).moves)
    assert tusk.play(fight, ALLOW).select(".undone")


def test_an_offer_and_a_refusal_are_each_told_to_the_other_player(fight, tusk, grenadia):
    grenadia.play(fight, "Offer peace" if fight.game == "jimothy" else "Offer a draw")
    assert " offers " in notifications(tusk)[0]
    assert " offers " not in grenadia.get("/inbox/")
    make_move(grenadia, fight, ASK)
    assert len(tusk.get("/inbox/").select(".waiting .button")) == 3
    for answer, news in (("Refuse the offer", "refuses"), ("Refuse the take-back", "not allow")):
        tusk.play(fight, answer)
        assert news in notifications(grenadia)[0]
    assert len(tusk.get("/inbox/").select(".waiting .button")) == 1


def test_a_nation_that_is_out_hears_of_no_offer(tusk_reach, grenadia_nation, saltmarch, request):
    tusk, grenadia, outsider = map(request.getfixturevalue, ("tusk", "grenadia", "outsider"))
    war = declare(tusk_reach, grenadia_nation, saltmarch, free_for_all=True)
    for player in (grenadia, outsider):
        make_move(player, war, "Accept the war")
    tusk.play(war, "Attack", defense_forces="20000", target="Grenadia")
    offer(tusk, war)
    assert [" offers " in each.get("/inbox/") for each in (grenadia, outsider)] == [False, True]


def test_a_rematch_between_members_can_be_declined(war, tusk, grenadia):
    make_move(tusk, war, "Attack", defense_forces="20000")
    Nation.objects.update(joined_association=True)
    grenadia.play(war, "Ask for a rematch")
    assert "declines" in tusk.get("/inbox/").follow("Answer the declaration").play("Decline")


def test_asking_for_a_rematch_never_accepts_another_war(war, tusk, grenadia, request):
    make_move(tusk, war, "Attack", defense_forces="20000")
    declare(*map(request.getfixturevalue, ("tusk_reach", "grenadia_nation")))
    assert "already have an open war" in grenadia.get(war).play("Ask for a rematch").error
