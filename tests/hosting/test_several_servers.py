"""Two separate `serve` processes on one PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from tests.hosting.sites import Remote, hears, players
from tests.peers import MailServer
from tests.server import eventually

RUN_OUT = """
from datetime import timedelta
from board.time import backdated
from jimothy.models import Nation
from tests import seed
with backdated(timedelta(hours=72, seconds=-2)):
    print(seed.start_war(seed.new_nation("prompt"), seed.new_nation("tardy")))
"""

A_KNOCKOUT = """
from datetime import timedelta
from board.models import Forum
from board.time import now
from tests import seed
field = [seed.new_nation(f"entrant{number}") for number in range(8)]
cup = Forum.objects.get(slug="jimothy").tournaments.create(
    name="The Cup", kind="knockout", organiser=field[0].owner, starts_at=now() + timedelta(days=1)
)
for nation in field:
    cup.entrants.create(player=nation.owner, sheet_id=nation.pk)
"""
# Forked processes leave one barrier together, which two servers' clocks would seldom do.
ALL_DRAW_AT_ONCE = """
import multiprocessing
from django.db import connections
from board.models import Fight, Tournament
from board.time import now
from board.tournaments import rounds
Tournament.objects.update(starts_at=now(), due_at=now())
connections.close_all()
for each in connections.all():
    each.close_pool()
forks = multiprocessing.get_context("fork")
barrier = forks.Barrier(4)
def draw():
    due = rounds.due().get()
    barrier.wait(30)
    rounds.advance(due)
schedulers = [forks.Process(target=draw) for _ in range(barrier.parties)]
for each in schedulers:
    each.start()
for each in schedulers:
    each.join()
cup.refresh_from_db()
fights = Fight.objects.filter(tournament=cup)
print([each.exitcode for each in schedulers], cup.round, cup.ties.count(), fights.count())
"""


@pytest.fixture
def site(new_site):
    return new_site("postgresql")


def test_a_turn_posted_on_one_appears_live_on_the_other(site):
    [war] = site.seed().wars
    with site.server() as one, site.server() as other, Remote(other.url).watching(war) as stream:
        players(one.url, war)[0].get(war["url"]).play("Attack", "Heard across the water.")
        assert hears(stream, "Heard across the water.")
        assert "Heard across the water." in Remote(other.url).get(war["url"])


def test_rate_limits_are_shared(site):
    site.seed().settings |= {"BROADSIDE_SIGN_UPS_PER_HOUR": "2", "BROADSIDE_POSTS_PER_MINUTE": "3"}
    [war] = site.wars
    with site.server() as one, site.server() as other:
        urls = [one.url, other.url, one.url, other.url]
        sign_ups = [Remote(url).post("/accounts/signup/", {}).status for url in urls]
        assert sign_ups == [200, 200, 429, 429]
        posts = [
            players(url, war)[0].post(war["url"], {"text": url * n})
            for n, url in enumerate(urls, 1)
        ]
        assert "at most 3 posts a minute" in posts[-1].error


def test_a_forfeit_and_its_email_happen_once(site):
    with MailServer() as mail:
        site.seed().settings["EMAIL_URL"] = mail.url
        with site.server() as one, site.server() as other:
            url = f"/threads/{site.do('shell', '-v0', '-c', RUN_OUT).strip()}/"

            def results():
                return [each for each in mail.subjects("tardy") if "is over" in each]

            eventually(results)
            time.sleep(2.5)  # both clocks tick again, twice
            assert len(results()) == 1
            assert len(Remote(one.url).get(url).select(".verdict")) == 1
            sheet = Remote(other.url).get("/jimothy/nations/prompt/")
            assert sheet.texts(".figures dd")[0] == "2"


def test_several_processes_draw_a_round_once(site):
    printed = site.seed().do("shell", "-v0", "-c", A_KNOCKOUT + ALL_DRAW_AT_ONCE)
    assert printed.strip() == "[0, 0, 0, 0] 1 4 4"


def test_two_that_start_at_once_set_up_the_database_once(site):
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        for server in pool.map(stack.enter_context, [site.server(), site.server()]):
            assert len(Remote(server.url).get("/").select(".columns:not(#games) > section")) == 3


def test_one_form_sent_to_several_processes_at_once_acts_once(site):
    site.seed()
    session = next(iter(site.wars[0]["sessions"].values()))
    with site.server() as one, site.server() as other, ThreadPoolExecutor(8) as senders:
        callers = [Remote(server.url, session) for server in (one, other) * 4]
        for number in range(5):
            form = {"once": f"token{number}", "title": f"Thread {number}", "text": "Once."}
            sent = [senders.submit(each.post, "/forums/talk/new/", form) for each in callers]
            [landing] = {each.result().response.headers["location"] for each in sent}
            assert callers[0].get(landing).texts("h1") == [f"Thread {number}"]
        assert len(callers[0].get("/forums/talk/").select(".listing li")) == 5


AT_ONCE = """
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from board.referee import Refusal
from tests import factories

def at_once(*acts):
    barrier = Barrier(len(acts))
    def run(act):
        barrier.wait(30)
        try:
            return bool(act())
        except Refusal:
            return False
    with ThreadPoolExecutor(len(acts)) as pool:
        return sum(pool.map(run, acts))
"""
CROSSED_CHALLENGES = """
from functools import partial
from board.matchmaking import challenges, matchmakers
gank = matchmakers.every()["gank"]
for pair in (("Ash", "Birch"), ("Cedar", "Elm"), ("Fir", "Oak")):
    one, two = (factories.make_character(factories.player(name), name) for name in pair)
    post = partial(challenges.post, matchmaker=gank, close_only=False)
    print(at_once(*(
        partial(challenges.take, player=a.owner, sheet=a, challenge=post(player=b.owner, sheet=b))
        for a, b in ((one, two), (two, one))
    )))
"""
AT_THE_LIMIT = """
from gank.campaigns import services as running
player = factories.player("narrator").user
start = lambda: running.start(player=player, name="A tale")
for _ in range(running.MOST_NARRATED - 1):
    start()
print(at_once(*[start] * 6))
"""


def test_crossed_challenges_make_one_fight_and_a_limit_holds_under_a_race(site):
    script = AT_ONCE + CROSSED_CHALLENGES + AT_THE_LIMIT
    assert site.seed().do("shell", "-v0", "-c", script).split() == ["1"] * 4


def test_it_starts_plays_backs_up_and_restarts_behind_pgbouncer(site, tmp_path):
    with site.cluster.pooler() as pooler:
        direct = site.seed().settings["DATABASE_URL"]
        site.settings["DATABASE_URL"] = direct.replace(site.cluster.url, pooler)
        for first in (0, 1):
            with site.server() as server, site.server():
                player = players(server.url, site.wars[0])[first]
                assert player.get(site.wars[0]["url"]).play("Attack").status == 302
            assert "Traceback" not in server.output
        site.do("reindex")
        site.do("backup", tmp_path / "pooled.backup")
        with psycopg.connect(site.settings["DATABASE_URL"]) as pooled:
            assert pooled.execute("SHOW lock_timeout").fetchone() == ("0",)
