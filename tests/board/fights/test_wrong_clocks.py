"""The machine's clock jumps, or the site's public address stops answering."""

from datetime import timedelta

import pytest

from board import scheduler
from board.fights import outages, uptime_check
from board.models import Challenge, Season
from board.time import now
from broadside.replay import replay
from tests.factories import fresh
from tests.moves import make_move
from tests.peers import Webhook
from tests.posts import say


@pytest.fixture
def jump(wait, time_machine):
    def by(**span):
        outages.beat()
        time_machine.shift(timedelta(**span))
        scheduler.tick()
        outages.beat()
        scheduler.tick()

    return by


def left(fight):
    return fresh(fight).deadline - now()


def test_a_jump_ahead_awards_and_lapses_nothing(
    jump, wait, war, tusk, grenadia, outsider, saltmarch
):
    today = now().date()
    season = Season.objects.create(name="Now", first_day=today, last_day=today + timedelta(9))
    Season.objects.update(due_at=season.ends_at)
    terms = {"game": "jimothy", "sheet_id": saltmarch.pk, "lapses_at": now() + timedelta(7)}
    challenge = Challenge.objects.create(player=saltmarch.owner, **terms)
    for player in (tusk, grenadia, tusk):
        make_move(player, war, "Attack")
    for days in (30, -30):
        jump(days=days)
        assert (fresh(challenge).status, season.honours.count()) == ("open", 0)
    assert fresh(challenge).lapses_at == challenge.lapses_at
    outages.stop_watching()
    wait(days=11)
    assert (fresh(challenge).status, season.honours.count()) == ("lapsed", 1)


def test_play_and_protection_return_with_the_right_time(
    jump, war, thread, tusk, grenadia, settings
):
    make_move(tusk, war, "Attack")
    jump(days=30)
    make_move(grenadia, war, "Attack")
    say(grenadia, thread, "From the future.")
    jump(days=-30)
    assert left(war) == timedelta(hours=72)
    settings.POSTS_PER_MINUTE = 2
    assert say(grenadia, thread, "From today.")
    jump(days=5)  # an outage
    assert left(war) == timedelta(hours=72)
    make_move(tusk, war, "Attack")
    assert replay(fresh(war).record())["winners"] == ["Tusk Reach"]


@pytest.mark.parametrize("fight", ["war", "encounter"])
def test_a_move_made_while_it_is_behind_costs_nobody_a_turn(request, jump, tusk, grenadia, fight):
    fight = request.getfixturevalue(fight)
    move = "Attack" if fight.game == "jimothy" else "Pass"
    tusk.play(fight, move)
    jump(days=-4)
    assert not grenadia.play(fight, move).error
    whole_turn = left(fight)
    jump(days=4)
    assert (fresh(fight).is_open, left(fight)) == (True, whole_turn)


@pytest.fixture
def proxy(settings):
    with Webhook() as proxy:
        settings.SITE_URL = proxy.url.removesuffix("/hook")
        yield proxy


@pytest.mark.parametrize("has_answered", [True, False])
def test_a_dead_proxy_is_an_outage_once_it_has_answered(has_answered, wait, proxy, war, tusk):
    make_move(tusk, war, "Attack")
    outages.beat()
    for proxy.status, proxy.body in [(200, b"ok\n")] * has_answered + [(502, b"")]:
        uptime_check.check()
    for _ in range(40):
        wait(seconds=2)
        outages.beat()
    proxy.status, proxy.body = 200, b"ok\n"
    uptime_check.check()
    wait(seconds=0)
    assert left(war) == timedelta(hours=72, seconds=0 if has_answered else -80)
    assert tusk.get(war).html.count("was down") == has_answered
