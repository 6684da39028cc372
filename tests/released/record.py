"""Plays a small site on a release, and keeps what that release stored.

Run as `python -m tests.released.record NAME COMMAND`, where COMMAND is the release's own
`broadside`. It writes the folder NAME beside this file. A recorded folder is never changed.
"""

import hashlib
import json
import lzma
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.postgres import Cluster, program
from tests.released import prose
from tests.released.players import PASSWORD, Player
from tests.server import Server, environment

# In 3bccfe8 the first was "officer" and the last "émile", which later releases refuse.
NAMES = ("warden", "tusk", "grenadia", "Émile", "Zoé")


def join(server):
    players = {name: Player(server) for name in ("governor", *NAMES)}
    for name, player in players.items():
        account = dict.fromkeys(["password1", "password2"], f"{PASSWORD} {name}")
        if name == "governor":
            form = player.get(re.search(r"/setup/\w+/", server.output)[0])
            form.submit("Open", username=name, region="Jimothy", open_to_all=True, **account)
        else:
            player.get("/accounts/signup/").submit("Sign Up", username=name, **account)
    appointing = players["governor"].get("/admin/accounts/user/2/do/appoint_officers/")
    assert "Done" in appointing.submit("Preview").submit("Confirm")
    return players


def rule(moderator, row, tool, **fields):
    form = moderator.get(f"/admin/{row}/change/").follow(tool)
    assert "Done" in form.submit("Preview", reason="For the record.", **fields).submit("Confirm")


def thread_of(page):
    assert not page.error, page.error
    return re.match(r"/threads/\d+/", page.url)[0]


def wars(governor, tusk, grenadia):
    for player, name in ((tusk, "Tusk Reach"), (grenadia, "Grenadia")):
        player.get("/jimothy/found/").submit("Add the", name=name, defense_forces="9,400.5")
    flag = BytesIO()
    Image.linear_gradient("L").resize((60, 40)).save(flag, "PNG")
    editing = tusk.get("/jimothy/nations/tusk_reach/edit/")
    editing.submit("Save", flag=("flag.png", flag.getvalue()), text="[b]Nine[/b] fishing towns.")
    for nation in (1, 2):
        rule(governor, f"jimothy/nation/{nation}", "Correct the level", level="4")

    def declare(**terms):
        war = thread_of(tusk.get("/jimothy/declare/").submit("Declare war", **terms))
        grenadia.play(war, "Accept the war", "Do your worst.")
        return war

    finished = declare(enemies="Grenadia", text="Give back the herring.", stakes="A song.")
    tusk.play(finished, "Attack", "The ice fleet sails.")
    grenadia.play(finished, "Surrender", "Have the herring.")
    running = declare(enemies="Grenadia", text="That was no song.")
    tusk.play(running, "Attack", "Bells on the [i]frozen[/i] sound.")
    tusk.play(running, "Give your opponent")
    tusk.play(running, "Offer peace")
    tusk.play(running, "Keep attacking for me", "Again!\nOnce more!", defense_forces="12000")
    return running


def encounters(narrator, tusk, grenadia):
    for player, name, build in ((tusk, "Brine", "bruiser"), (grenadia, "Île Noire", "schemer")):
        player.get(f"/gank/characters/new/?build={build}").submit("Make the character", name=name)

    def gather(**terms):
        form = narrator.get("/gank/encounters/new/")
        terms |= {"opponents": "Brine, Île Noire", "free_for_all": True}
        encounter = thread_of(form.submit("Open the encounter", **terms))
        for player in (tusk, grenadia):
            player.play(encounter, "Accept the invitation", "Ready.")
        return encounter

    finished = gather(title="The last berth", lasting=True)
    narrator.play(finished, "Begin the encounter", "A storm is an hour off.")
    grenadia.play(finished, "Attack", "Look behind you!")
    narrator.play(finished, "Hand out swag", name="Brine", item=item_in(narrator.get(finished)))
    tusk.play(finished, "Yield", "Have the berth.")
    running = gather(title="A missing pie", lasting=True)
    narrator.play(running, "Begin the encounter")
    page = grenadia.play(running, "Attack", "What pie?")
    turn = tusk.get(page.select(".post .more")[-1].get("href"))
    turn.follow("Dispute this turn").submit("Dispute it", text="That was my pie.")
    grenadia.play(running, "Ask to take back your last move")
    gather(title="Not yet begun")
    return running


def item_in(page):
    return page.select("[name=swag-item] option")[1].get("value")


def talk(officer, first, second):
    form = first.get("/forums/talk/new/")
    thread = thread_of(form.submit("Start the thread", title="Bonjour", text="I was first."))
    page = second.get(thread).submit("Post", text='[quote="Émile"]I was first.[/quote]And I.')
    editing = second.get(page.select(".post .more")[-1].get("href")).follow("Edit")
    editing.submit("Save", text='[quote="Émile"]I was first.[/quote]And I was second.')
    rule(officer, "accounts/user/6", "Warn, mute", kind="mute")
    second.get("/rulings/").follow("Appeal").submit("Appeal", text="I was quiet.")


def as_shown(reader):
    """What each page says that was stored, in pieces that a later page must still hold."""
    shown = {}
    pieces = ".post .prose, .post header b, .post .slip :is(.headline, li), .verdict p, li .prose"
    for number in range(1, 1000):
        if (page := reader.get(f"/posts/{number}/")).status == 404:
            break
        shown[page.url] = page.texts(pieces)
    for url in ("/gank/characters/1/", "/gank/characters/2/"):
        shown[url] = reader.get(url).texts(".sheet h1, .sheet li b, .sheet dd")
    for url in ("/jimothy/nations/tusk_reach/", "/jimothy/nations/grenadia/"):
        shown[url] = reader.get(url).texts(".lore, .listing > li > b, .listing > li > a")
    shown["/rulings/"] = reader.get("/rulings/").texts(".slip .headline")
    return shown


def facts(server, players, running):
    reader = Player(server)
    data = [f"/threads/{number}/record.json" for number in range(1, 6)]
    data += [f"/jimothy/nations/{slug}/stat-block.json" for slug in ("tusk_reach", "grenadia")]
    sheets = ("/gank/characters/1/", "/gank/characters/2/")
    return {
        "at": datetime.now(UTC).isoformat(),
        "running": running,
        "sessions": {name: each.client.cookies["sessionid"] for name, each in players.items()},
        "pages": as_shown(reader),
        "data": {url: reader.get(url).response.json() for url in data},
        "stats": {url: reader.get(url).select(".stat-box")[0].get("aria-label") for url in sheets},
        "picture": hashlib.sha256(reader.client.get("/pictures/1.webp").content).hexdigest(),
    }


def record(kept, command, folder):
    def broadside(*arguments, **settings):
        subprocess.run([command, *arguments], env=environment(folder, **settings), check=True)

    with Server(folder, command=(command, "serve"), BROADSIDE_URL="http://localhost") as server:
        players = join(server)
        governor, officer, tusk, grenadia, *namesakes = players.values()
        running = {
            "jimothy": wars(governor, tusk, grenadia),
            "gank": encounters(namesakes[0], tusk, grenadia),
        }
        talk(officer, *namesakes)
        expected = facts(server, players, running)
        expected["prose"] = prose.write(server, governor, rule)
    expected["secret_key"] = (folder / "secret-key").read_text()
    broadside("backup", folder / "backup")
    with closing(sqlite3.connect(folder / "broadside.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with Cluster() as cluster:
        url = cluster.new_database(ascii_case=True)
        broadside("restore", folder / "backup", DATABASE_URL=url)
        dump = [program("pg_dump"), "--no-owner", "--file", folder / "postgresql.sql", url]
        subprocess.run(dump, check=True)
    kept.mkdir(exist_ok=True)
    for name in ("broadside.sqlite3", "postgresql.sql", "backup"):
        (kept / f"{name}.xz").write_bytes(lzma.compress((folder / name).read_bytes()))
    (kept / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(__file__).with_name(sys.argv[1]), sys.argv[2], Path(scratch))
