from datetime import timedelta

import pytest
from django.core.management import call_command

from board.fights import outages
from board.models import Ruling
from broadside.replay import replay
from tests.factories import declare, fresh, rule
from tests.moves import make_move


@pytest.fixture
def down(wait, time_machine):
    """Simulates an outage: one heartbeat, and then time passes without any."""

    def stop_for(**span):
        outages.beat()
        time_machine.shift(timedelta(**span))

    return stop_for


@pytest.mark.parametrize("fight", ["war", "encounter"])
def test_an_outage_across_a_deadline_is_given_back_once(request, down, wait, tusk, fight):
    fight = request.getfixturevalue(fight)
    make_move(tusk, fight, "Attack" if fight.game == "jimothy" else "Pass")
    deadline = fresh(fight).deadline

    down(days=4, hours=2)
    page = tusk.get(fight)  # before any scheduler has woken
    outages.beat()
    wait(seconds=1)

    assert "The site was down for 4 days and 2 hours" in page
    assert fight.entries.filter(outcome__headline__icontains="was down").count() == 1
    assert fresh(fight).deadline == deadline + timedelta(days=4, hours=2)
    assert "error" not in replay(fresh(fight).record())


def test_the_scheduler_gives_it_to_fights_that_nobody_opens(down, wait, tusk_reach, saltmarch):
    proposal = declare(tusk_reach, saltmarch)
    down(hours=3)
    outages.beat()
    wait(seconds=1)
    assert fresh(proposal).deadline == proposal.deadline + timedelta(hours=3)


def test_a_restart_is_posted_only_where_it_matters(down, wait, war, tusk, grenadia, time_machine):
    make_move(tusk, war, "Attack")
    deadline = fresh(war).deadline
    down(seconds=20)
    outages.stop_watching()

    wait(hours=1)
    assert "was down" not in tusk.get(war)
    time_machine.move_to(deadline + timedelta(seconds=10), tick=False)
    assert "was down for 20 seconds" in grenadia.play(war, "Attack")


def test_what_is_owed_for_one_turn_does_not_pass_to_the_next(down, war, tusk, grenadia):
    make_move(tusk, war, "Attack")
    down(seconds=20)
    outages.beat()
    make_move(grenadia, war, "Attack")
    assert fresh(war).time_owed is None


def test_a_deadline_that_passed_while_the_site_was_up_stands(down, wait, war, tusk, time_machine):
    make_move(tusk, war, "Attack")
    time_machine.move_to(fresh(war).deadline + timedelta(seconds=1), tick=False)
    down(hours=5)
    wait(seconds=1)
    assert fresh(war).summary == "Victory for Tusk Reach"


def test_a_stopped_clock_gets_nothing(down, wait, war, tusk, officer):
    make_move(tusk, war, "Attack")
    rule(officer, war, "Lock")
    down(hours=5)
    outages.beat()
    wait(seconds=1)
    assert (fresh(war).time_left, fresh(war).time_owed) == (timedelta(hours=72), None)


def test_gaps_between_runs_of_the_tick_command_are_no_outage(down, war, tusk, time_machine):
    make_move(tusk, war, "Attack")
    down(hours=1)
    call_command("tick")
    time_machine.shift(timedelta(hours=73))
    call_command("tick")
    assert fresh(war).summary == "Victory for Tusk Reach"


def test_what_the_operator_gave_by_hand_is_not_given_again(down, wait, war, tusk):
    make_move(tusk, war, "Attack")
    deadline = fresh(war).deadline
    down(hours=5)
    call_command("extend_clocks", "3")
    outages.beat()
    wait(seconds=1)
    assert fresh(war).deadline == deadline + timedelta(hours=5)


@pytest.mark.parametrize("fight", ["war", "encounter"])
def test_overturning_an_extension_leaves_only_the_downtime(
    request, down, wait, tusk, governor, fight
):
    fight = request.getfixturevalue(fight)
    make_move(tusk, fight, "Attack")
    deadline = fresh(fight).deadline
    rule(governor, fight, "Extend the clock", hours=240)
    down(minutes=2)
    outages.beat()
    wait(seconds=1)
    rule(governor, Ruling.objects.get(), "Overturn it")
    assert fresh(fight).deadline == deadline + timedelta(minutes=2)
