import random
import signal
import time
from contextlib import ExitStack

import pytest

from board.notifications.notify import AT_ONCE
from tests.hosting.sites import Crowd, Remote, hears, players, story
from tests.seeds import LONG
from tests.server import eventually

MOVES, KILLS = (1000, 20) if LONG else (40, 3)
FOLLOWERS = 2 * AT_ONCE + 9  # so that some are told by jobs


def plays_on(crowd, moves):
    wanted = len(crowd.acknowledged) + moves
    eventually(lambda: len(crowd.acknowledged) >= wanted, seconds=60 + 3 * moves)


def assert_nothing_is_lost(url, wars, crowd):
    told = [words for war in wars for words in story(url, war)]
    assert len(told) == len(set(told))
    assert {words for _, _, words in crowd.acknowledged} <= set(told)
    turns = [(war, seen) for war, seen, _ in crowd.acknowledged]
    assert len(turns) == len(set(turns))
    return told


def test_twenty_clients_race_and_each_turn_is_played_once(site):
    with site.seed(wars=2).server("--workers", "2") as server:
        with Crowd(server.url, site.wars, each_seat=5) as crowd:
            plays_on(crowd, MOVES)
        told = assert_nothing_is_lost(server.url, site.wars, crowd)
    print(f"{len(told)} moves played, {crowd.statuses.count(409)} lost the race")
    assert len(told) == len(crowd.acknowledged)
    assert set(crowd.statuses) == {200, 302, 409}


def test_no_acknowledged_move_is_lost_to_sigkill(site):
    server, dice = site.seed(wars=3).server(), random.Random(1)
    with Crowd(server.url, site.wars) as crowd:
        for _ in range(KILLS):
            with server:
                plays_on(crowd, 5)
                time.sleep(dice.uniform(0, 0.2))
                server.process.kill()
    with server:
        assert_nothing_is_lost(server.url, site.wars, crowd)
    print(f"{len(crowd.acknowledged)} moves acknowledged around {KILLS} kills")
    assert "cut off" in crowd.statuses
    assert {500, 503}.isdisjoint(crowd.statuses)


def test_pages_streams_and_the_clock_outlive_a_database_restart(new_site, cluster):
    site = new_site("postgresql").seed()
    [war] = site.wars
    with site.server() as server, Remote(server.url).watching(war) as stream:
        first, second = players(server.url, war)
        page = second.get(war["url"])
        assert page.play("Write your next attack now", "By the clock.").status == 302
        page = first.get(war["url"])
        cluster.crash()
        try:
            refused = page.play("Attack", "Into the dark.")
            assert (refused.status, refused.texts("#kept")) == (503, ["Into the dark."])
            assert first.get("/healthz").status == 503
            eventually(lambda: "missed a tick" in server.output and "not look" in server.output)
        finally:
            cluster.start()
        assert page.play("Attack", "Into the light.").status == 302
        assert hears(stream, "Into the light.")
        assert hears(stream, "By the clock.")


def test_sigterm_ends_the_streams_and_stops_the_server(site):
    with site.seed().server() as server, ExitStack() as stack:
        watcher = Remote(server.url)
        streams = [stack.enter_context(watcher.watching(site.wars[0])) for _ in range(20)]
        server.process.terminate()
        for stream in streams:
            assert not hears(stream, "<article")  # one that is cut off raises
        server.process.wait(60)
    assert "timeout graceful shutdown exceeded" not in server.output
    assert "Traceback" not in server.output


A_LONG_JOB = """
import os, signal
from board import jobs
from board.moderation import fight_rulings
from tests import seed
for number in range(12):
    seed.start_war(seed.new_nation(f"east{number}"), seed.new_nation(f"west{number}"))
for number in range(%d):
    User.objects.create_user(f"fan{number}").markers.create(thread_id=1, following=True)
print(Fight.objects.count(), flush=True)
calls = iter(range(%d, -1, -1))
def killing(function):
    def run(**arguments):
        function(**arguments)
        next(calls) or os.kill(os.getpid(), signal.SIGKILL)  # inside the job's transaction
    return run
jobs._functions |= {name: killing(function) for name, function in jobs._functions.items()}
fight_rulings.extend_all(moderator=User.objects.get(username="governor"), hours=5, reason="Fog.")
"""
WHAT_WAS_DONE = """
extended = Entry.objects.filter(outcome__headline__startswith="Every clock")
told = Notification.objects.filter(kind="reply", player__username__startswith="fan")
fights = extended.values("fight").distinct()
print(*(rows.count() for rows in (Job.objects, extended, fights, told)))
"""


@pytest.mark.parametrize("jobs_finished", range(4) if LONG else [1])
def test_a_killed_job_is_finished_once(site, jobs_finished):
    killed = site.seed().run("shell", "-v0", "-c", A_LONG_JOB % (FOLLOWERS, jobs_finished))
    assert (killed.returncode, killed.stdout) == (-signal.SIGKILL, "13\n"), killed.stderr

    def done():
        return site.do("shell", "-v0", "-c", WHAT_WAS_DONE).split()

    assert done()[0] != "0"
    with site.server(), site.server():
        eventually(lambda: done()[0] == "0")
    assert done() == ["0", "13", "13", str(FOLLOWERS)]
