"""The site's own outages, and other people's. None of these is timed: each goes by order."""

import resource
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import psycopg
import pytest

from tests.hosting.sites import Remote, players
from tests.peers import MailServer, Silence, Webhook
from tests.seeds import LONG
from tests.server import eventually

# The database makes little difference to these, so CI spares one.
ON_BOTH_WHEN_LONG = pytest.mark.parametrize(
    "site", ["sqlite", "postgresql"] if LONG else ["sqlite"], indirect=True
)
NEARLY_OUT = """
from datetime import timedelta
from board.fights import games, log
from board.time import now
with log.changing(Fight, 1) as war:
    games.of(war).clock.set_deadline(war, now() + timedelta(seconds=8))
print(war.deadline.isoformat())
"""
NO_ROOM = """
CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE 'No space left on device' USING ERRCODE = 'disk_full'; END $$
"""


def nearly_out(site):
    """Returns a function that waits until the first war's deadline has passed."""
    deadline = datetime.fromisoformat(site.do("shell", "-v0", "-c", NEARLY_OUT).strip())
    return lambda: time.sleep(max(0, (deadline - datetime.now(UTC)).total_seconds() + 1))


def assert_given_back_once(server, war):
    def headlines():
        return Remote(server.url).get(war["url"]).texts(".post .headline")

    eventually(lambda: any("was down" in each for each in headlines()))
    after_the_attack = headlines()[3:]
    assert ["was down" in each for each in after_the_attack[:3]] == [False, True, False]
    assert "new deadline" in after_the_attack[2]


def tables(database):
    names = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return [name for (name,) in names]


@contextmanager
def full_disk(site, server):
    """SQLite may write no file, and PostgreSQL answers every write as it does with no room."""
    if url := site.settings["DATABASE_URL"]:
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(NO_ROOM)
            for table in tables(database):
                when = f"BEFORE INSERT OR UPDATE ON {table}"
                database.execute(f"CREATE TRIGGER no_room {when} EXECUTE FUNCTION no_room()")
            yield
            database.execute("DROP FUNCTION no_room CASCADE")
    else:
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)


@contextmanager
def write_lock(site):
    if url := site.settings["DATABASE_URL"]:
        with psycopg.connect(url) as database:
            database.execute(f"LOCK {', '.join(sorted(tables(database)))} IN EXCLUSIVE MODE")
            yield
    else:
        with closing(sqlite3.connect(site.folder / "broadside.sqlite3", timeout=60)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield


def test_a_stop_across_a_deadline_is_given_back_once_by_two_servers(site):
    with site.seed().server() as server:
        until_it_passes = nearly_out(site)
        server.process.kill()
    until_it_passes()
    with site.server() as one, site.server():
        assert_given_back_once(one, site.wars[0])


@ON_BOTH_WHEN_LONG
def test_nothing_is_given_back_while_one_server_is_up(site):
    with site.seed().server() as survivor:
        with site.server() as other:
            nearly_out(site)
            other.process.kill()
        eventually(lambda: "Victory" in Remote(survivor.url).get(site.wars[0]["url"]))
        assert "was down" not in Remote(survivor.url).get(site.wars[0]["url"])


def test_a_full_disk_stops_no_reader_and_costs_no_war(site):
    [war] = site.seed().wars
    with site.server() as server:
        player = players(server.url, war)[0]
        page, until_it_passes = player.get(war["url"]), nearly_out(site)
        with full_disk(site, server):
            assert player.get("/healthz").status == 503
            refused = page.play("Attack", "Kept.")
            assert (refused.status, refused.texts("#kept")) == (503, ["Kept."])
            sign_in = Remote(server.url).get("/accounts/login/")
            assert sign_in.submit("Sign In", login="north0", password="any").status == 503
            until_it_passes()
            assert "to attack" in players(server.url, war)[1].get(war["url"])
        assert_given_back_once(server, war)
        assert player.get("/healthz").status == 200


def test_no_reader_waits_for_the_write_lock(site):
    [war] = site.seed().wars
    paths = ["/", war["url"], "/inbox/", "/jimothy/nations/north0/card.png", "/healthz"]
    with site.server() as server, ThreadPoolExecutor(6) as pool:
        writer, reader = players(server.url, war)
        reader.get(war["url"])
        writer.post(war["url"], {"text": "News."})
        with write_lock(site):
            posts = [pool.submit(writer.post, war["url"], {"text": f"#{n}"}) for n in range(6)]
            assert [reader.client.get(path).status_code for path in paths] == [200] * len(paths)
            assert not any(post.done() for post in posts)
        assert [post.result().status for post in posts] == [302] * 6
        assert set(reader.get("/").texts(".news")) == {"7 new"}  # no marker moved under the lock
        reader.get(war["url"])
        assert reader.get("/").texts(".news") == []


@ON_BOTH_WHEN_LONG
def test_a_hanging_nationstates_holds_up_no_page_or_move(site):
    [war] = site.seed().wars
    with Silence() as api, ThreadPoolExecutor(8) as pool:
        link = {"BROADSIDE_NATIONSTATES_URL": f"http://{api.address}/api"}
        with site.server(BROADSIDE_NATIONSTATES_CONTACT="a@example.org", **link) as server:
            visitor, player = Remote(server.url), players(server.url, war)[0]
            page = player.get(war["url"])
            calls = [
                pool.submit(visitor.post, "/jimothy/verify/?nation=far", {"code": n})
                for n in range(8)
            ]
            eventually(lambda: sum(call.done() for call in calls) >= 6)

            assert player.get("/healthz").status == 200
            assert page.play("Attack", "Unhindered.").status == 302
            assert sum(call.done() for call in calls) == 6
            assert sum("get a new one" in call.result() for call in calls) == 2


@ON_BOTH_WHEN_LONG
def test_a_hanging_mail_server_holds_up_no_discord_message(site):
    with Silence() as mail, Webhook() as hook:
        site.seed().settings["EMAIL_URL"] = f"smtp://{mail.address}"
        site.settings["BROADSIDE_DISCORD_WEBHOOK"] = hook.url
        with site.server() as server:
            player = players(server.url, site.wars[0])[0]
            player.get(site.wars[0]["url"]).play("Attack")
            eventually(mail.is_called)
            players(server.url, site.wars[0])[1].get(site.wars[0]["url"]).play("Surrender")
            eventually(lambda: hook.received)
            assert "Could not send" not in server.output


@ON_BOTH_WHEN_LONG
def test_a_hanging_discord_holds_up_no_mail(site):
    with MailServer() as mail, Silence() as hook:
        site.seed(wars=2).settings["EMAIL_URL"] = mail.url
        site.settings["BROADSIDE_DISCORD_WEBHOOK"] = f"http://{hook.address}/hook"
        with site.server() as server:
            first, second = site.wars
            players(server.url, first)[0].get(first["url"]).play("Surrender")
            eventually(hook.is_called)
            players(server.url, second)[0].get(second["url"]).play("Attack")
            eventually(lambda: mail.subjects("north1"))
            assert "Could not send" not in server.output


def test_sign_in_says_503_when_only_new_rows_fail(new_site):
    """As on a full disk, where a delete still works."""
    site = new_site("sqlite").seed()
    with closing(sqlite3.connect(site.folder / "broadside.sqlite3")) as database:
        fail = "SELECT RAISE(ABORT, 'disk is full')"
        database.execute(f"CREATE TRIGGER no_room BEFORE INSERT ON cache BEGIN {fail}; END")
    with site.server() as server:
        page = Remote(server.url).get("/accounts/login/")
        assert page.submit("Sign In", login="north0", password="any").status == 503
