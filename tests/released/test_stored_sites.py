"""What each release stored opens whole with today's code. `record.py` says what is in it."""

import hashlib
import json
import lzma
import re
import sqlite3
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from board.fights import games
from board.models import Ruling
from broadside.replay import replay
from gank.characters import feats
from tests import postgres
from tests.factories import fresh, rule
from tests.moves import make_move
from tests.released import record
from tests.released.players import Player
from tests.seeds import LONG
from tests.server import eventually

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
# Served at the moment of its recording, or its deadlines and sign-ins would have run out.
BACK_THEN = """
import sys, time_machine, broadside.cli
with time_machine.travel(sys.argv.pop(1)):
    broadside.cli.main()
"""


def unpacked(release, name, folder):
    (folder / name).write_bytes(lzma.decompress((release / f"{name}.xz").read_bytes()))
    return folder / name


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text())


@pytest.fixture
def server(request, release, expected, site):
    if request.param == "backup":
        site.migrated().do("restore", unpacked(release, "backup", site.folder))
    elif site.settings["DATABASE_URL"]:
        url = request.getfixturevalue("cluster").new_database(ascii_case=True)
        postgres.load(unpacked(release, "postgresql.sql", site.folder), url)
        site.settings |= {"DATABASE_URL": url, "BROADSIDE_SECRET_KEY": expected["secret_key"]}
    else:
        unpacked(release, "broadside.sqlite3", site.folder)
        (site.folder / "secret-key").write_text(expected["secret_key"])
    command = (sys.executable, "-c", BACK_THEN, expected["at"], "serve")
    with site.server(command=command, BROADSIDE_URL="http://localhost") as server:
        yield server
    assert "Traceback" not in server.output


def without_new_keys(now, then):
    """A later release may add keys to its JSON, at any depth."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


def assert_unchanged(reader, expected):
    for url, pieces in expected["pages"].items():
        page = reader.get(url)
        assert [piece for piece in pieces if piece not in page] == [], url
    for url, data in expected["data"].items():
        now = reader.get(url).response.json()
        # Until an encounter begins, its fighters follow the catalogue, which gives everyone Guard.
        for each in now.get("characters", []) if now.get("moves") == [] else []:
            assert each["listed_moves"].pop()["name"] == "Guard"
        assert without_new_keys(now, data) == data, url
    for url, stats in expected["stats"].items():
        assert reader.get(url).select(".stat-box")[0].get("aria-label") == stats
    picture = reader.client.get("/pictures/1.webp").content
    assert hashlib.sha256(picture).hexdigest() == expected["picture"]
    assert reader.get("/search/?q=herring").select("#results a")


def assert_pictures_follow_their_prose(server, prose):
    readers = {name: Player(server, key) for name, key in (prose["sessions"] | {"all": ""}).items()}
    seen = {
        name: [
            colour
            for colour, (url, digest) in prose["pictures"].items()
            if hashlib.sha256(reader.client.get(url).content).hexdigest() == digest
        ]
        for name, reader in readers.items()
    }
    assert seen == {
        "ann": ["red", "green", "blue", "gold", "pink", "teal"],
        "bo": ["red", "green", "pink", "teal"],
        "all": ["red", "teal"],
    }


def assert_quotations_follow_their_posts(server, expected):
    posts, read = expected["prose"]["posts"], expected["prose"]["read"]
    ann, bo = (Player(server, key) for key in expected["prose"]["sessions"].values())
    governor = Player(server, expected["sessions"]["governor"])

    def changed():
        now = {name: bo.get(url).texts(".post .prose") for name, url in posts.items()}
        return {name for name in read if now[name] != read[name]}

    assert changed() == {"of_plot"}  # whose source is in a hidden thread
    assert not re.search("Acacia|kelp|midnight", bo.get("/accounts/export/").html)
    for name in ("of_address", "of_dues", "of_insult", "pasted"):
        form = bo.get(posts[name]).follow("Edit")
        form.submit("Save", text=f"{form.typed}[font]")
    assert changed() == {"of_plot"}
    record.rule(governor, f"board/post/{posts['insult'].split('/')[2]}", "Hide or restore")
    assert "kelp" in bo.get(posts["of_insult"])
    ann.get(posts["fair"]).follow("Delete").submit("Delete the post")
    assert changed() == {"of_plot", "insult", "of_insult", "fair", "of_fair", "nested"}


def result(reader, url):
    return replay(reader.get(f"{url}record.json").response.json())


def fight_on(url, *players):
    """Whoever is on turn makes the move that the composer offers first. Offers are refused."""

    def is_over_after_a_round():
        for player in players:
            page = player.get(f"{url}?page=99")
            picked = page.texts("[name=choice][checked] + span > b")
            for move in (picked or [it for it in page.moves if it.startswith("Refuse")])[:1]:
                assert page.play(move).status in (200, 409)
        return result(players[0], url)["over"]

    eventually(is_over_after_a_round)
    return result(players[0], url)


def ways_to_open():
    """Restoring upgrades a backup alike for both databases, so the quick run takes them in turn."""
    for number, release in enumerate(RELEASES):
        for place, database in enumerate(["sqlite", "postgresql"]):
            for kind in ["database", "backup"] if LONG or number % 2 == place else ["database"]:
                yield pytest.param(kind, release, database, id=f"{kind}-{release.name}-{database}")


@pytest.mark.parametrize(("server", "release", "site"), list(ways_to_open()), indirect=True)
def test_it_opens_whole_and_its_fights_can_be_finished(server, expected):
    assert_unchanged(Player(server, expected["sessions"]["governor"]), expected)
    if "prose" in expected:
        assert_pictures_follow_their_prose(server, expected["prose"])
        assert_quotations_follow_their_posts(server, expected)
    players = {name: Player(server, session) for name, session in expected["sessions"].items()}
    for name, player in players.items():
        assert player.get("/").texts(".you a")[-1] == name
        assert Player(server).sign_in(name).texts(".you a")[-1] == name
    _, officer, *_, muted = players
    assert "You are muted" in players[muted].get("/")
    assert "Keep attacking Grenadia" in players["tusk"].get(expected["running"]["jimothy"])
    waiting = {
        name: sorted(player.get("/inbox/").texts(".waiting .button"))
        for name, player in players.items()
    }
    assert waiting == {
        "governor": ["Settle the appeal", "Settle the dispute"],
        officer: ["Settle the dispute"],
        "tusk": ["Answer the take-back", "Say if the agreed stakes were paid", "Take your turn"],
        "grenadia": ["Answer the offer of peace", "Attack", "Honour the stakes", "Place a point"],
        "Émile": ["Begin the encounter", "Settle the dispute"],
        muted: [],
    }

    war, encounter = expected["running"]["jimothy"], expected["running"]["gank"]
    ending = fight_on(war, players["grenadia"])  # against the standing order
    assert (ending["winners"], ending["damage"]) == (["Tusk Reach"], [9, 9, 12, 9, 12])
    assert "Once more!" in players["tusk"].get(war).texts(".post .prose")
    assert fight_on(encounter, players["tusk"], players["grenadia"])["winners"]


def test_every_stored_state_is_read_whole_through_its_format(release, tmp_path):
    """Fails when a field of a state is renamed or dropped with no upgrade."""
    query = """SELECT game, entry.state, entry.format FROM board_entry entry
        JOIN board_match ON thread_id = match_id WHERE entry.state IS NOT NULL"""
    with closing(sqlite3.connect(unpacked(release, "broadside.sqlite3", tmp_path))) as database:
        rows = database.execute(query).fetchall()
    assert {game for game, *_ in rows} == {"gank", "jimothy"}
    for game, text, stored_format in rows:
        codec = games.get(game).model.codec
        state = codec.load(json.loads(text), stored_format)
        assert stored_format < codec.format or codec.dump(state) == json.loads(text)


def test_wording_that_was_stored_becomes_a_code(encounter, brine, tusk, grenadia, officer):
    tusk.play(encounter, "Attack")
    grenadia.play(encounter, "Yield")
    feats.place(player=tusk.user, feat=brine.feats.get(), score="body")
    rule(officer, encounter, "Pin")
    brine.feats.update(placed_in="")
    Ruling.objects.update(role="Officer")
    import_module("broadside.migrations.0002_prompts").store_codes(apps, None)
    assert (brine.feats.get().placed_in, Ruling.objects.get().role) == ("body", "officer")


def test_prose_that_was_returned_in_a_notification_is_marked(tusk):
    for text in ("Stopped.\n\nYou had written:\nFire!", "Your turn."):
        tusk.user.notifications.create(kind="turn", text=text, path="/")
    import_module("board.migrations.0033_fill_returns_text").fill(apps, None)
    assert [it.rest for it in tusk.user.notifications.filter(returns_text=True)] == [
        "You had written:\nFire!"
    ]


def test_a_reply_after_a_hidden_quotation_with_open_code_is_kept():
    closed = import_module("broadside.migrations.0003_link_prose").with_code_closed
    assert closed('[quote="x"][code]2+2[/quote]Four.') == '[quote="x"][code]2+2[/code][/quote]Four.'


def test_a_ruling_stored_under_old_model_names_can_be_overturned(war, tusk, officer, governor):
    make_move(tusk, war, "Attack", defense_forces="1")
    rule(officer, war, "Void")
    ruling = Ruling.objects.get()
    roots = [["board.match", war.pk, ""], *ruling.reversal["roots"]]
    Ruling.objects.update(subject="illustration:3:", reversal=ruling.reversal | {"roots": roots})
    migration = import_module("board.migrations.0023_stored_model_names")
    migration.rename_stored_labels(apps, SimpleNamespace(connection=connection))
    assert Ruling.objects.get().subject == "postimage:3:"
    rule(governor, ruling, "Overturn it")
    assert fresh(war).status == "running"
