"""A site in a folder of its own, and the people who use it over HTTP."""

import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from uuid import uuid4

import httpx

from broadside.replay import replay
from tests.originals import made_by_migrations, made_once, migrate_postgresql, migrated
from tests.server import Server, broadside, environment
from tests.surfer import Page

CSRF = "t" * 32
NO_POST_LIMIT = {"BROADSIDE_POSTS_PER_MINUTE": "100000"}


def _seed(folder, wars, database_url=""):
    settings = environment(folder, DATABASE_URL=database_url, **NO_POST_LIMIT)
    settings["DJANGO_SETTINGS_MODULE"] = "broadside.settings"
    command = [sys.executable, "-m", "tests.seed", str(wars)]
    (folder / "wars.json").write_bytes(subprocess.check_output(command, env=settings))


def _seeded_sqlite(wars):
    return made_once(f"sqlite-{wars}", lambda folder: _seed(migrated(folder), wars))


@cache
def _migrated_postgresql(cluster):
    return migrate_postgresql(cluster.new_database())


def _backup_tables(cluster):
    def back_up(folder):
        url = _seeded_postgresql(cluster, 1)[1]
        broadside(folder, "backup", folder / "backup", DATABASE_URL=url).check_returncode()

    [file] = made_by_migrations("backup-tables", back_up).glob("empty-tables-*")
    return file


@cache
def _seeded_postgresql(cluster, wars):
    url = cluster.new_database(copy_of=_migrated_postgresql(cluster))
    name = f"{Path(cluster.folder).name}-{wars}"
    return made_once(name, lambda folder: _seed(folder, wars, url)), url


class Site:
    """Empty, and on SQLite unless it is given a cluster."""

    def __init__(self, folder, cluster=None):
        self.folder, self.cluster, self.wars = folder, cluster, []
        self.settings = {"DATABASE_URL": cluster.new_database() if cluster else ""} | NO_POST_LIMIT

    def migrated(self):
        """Gets its tables from a copy, which is quicker than migrating."""
        if self.cluster:
            original = _migrated_postgresql(self.cluster)
            self.settings["DATABASE_URL"] = self.cluster.new_database(copy_of=original)
        else:
            migrated(self.folder)
        return self

    def seed(self, wars=1):
        """Becomes a copy of a site that `tests.seed` filled."""
        if self.cluster:
            original, url = _seeded_postgresql(self.cluster, wars)
            self.settings["DATABASE_URL"] = self.cluster.new_database(copy_of=url)
            self.keep_backup_tables()
        else:
            original = _seeded_sqlite(wars)
        shutil.copytree(original, self.folder, dirs_exist_ok=True)
        self.wars = json.loads((original / "wars.json").read_text())
        return self

    def keep_backup_tables(self):
        """As its first backup would, which runs every migration."""
        shutil.copy(_backup_tables(self.cluster), self.folder)

    def server(self, *flags, **settings):
        return Server(self.folder, *flags, **self.settings | settings)

    def run(self, *arguments):
        return broadside(self.folder, *arguments, **self.settings)

    def do(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout


def tokens():
    return {"csrfmiddlewaretoken": CSRF, "once": str(uuid4())}


class Remote:
    """A Surfer, but for a real server. `address` is the loopback address that it calls from."""

    def __init__(self, url, session="", address="127.0.0.1", headers=None):
        self.client = httpx.Client(
            base_url=url,
            headers={"Cookie": f"sessionid={session}; csrftoken={CSRF}"} | (headers or {}),
            transport=httpx.HTTPTransport(local_address=address, verify=False),
            trust_env=False,
            timeout=60,
        )

    def get(self, url):
        return Page(self, self.client.get(url), url)

    def post(self, url, data):
        return Page(self, self.client.post(url, data=tokens() | data), url)

    @contextmanager
    def watching(self, war):
        """The lines of the war's stream, from now on."""
        version = self.get(war["url"]).select("[data-version]")[0].get("data-version")
        with self.client.stream("GET", f"{war['url']}stream/?since={version}") as stream:
            assert stream.status_code == 200
            yield stream.iter_lines()


def hears(lines, words):
    """Pings keep a silent stream open, so they are counted to end a hang."""
    pings = count()
    for line in lines:
        if words in line:
            return True
        if line == "event: ping" and next(pings) > 4:
            break
    return False


def players(url, war):
    """The one who attacks first, and the other."""
    return [Remote(url, session) for session in reversed(war["sessions"].values())]


class Crowd:
    """Clients who attack whenever they can, several to each seat, and note what they were told."""

    def __init__(self, url, wars, each_seat=1, pause=0.02):
        self._pause = pause
        self.acknowledged, self.statuses = [], []  # (war's address, entry it followed, words)
        self._stopped, self._numbers = threading.Event(), count()
        self._threads = [
            threading.Thread(target=self._play, args=[player, war["url"]])
            for war in wars
            for _ in range(each_seat)
            for player in players(url, war)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        for thread in self._threads:
            thread.join()

    def _play(self, player, url):
        while not self._stopped.wait(self._pause):
            try:
                page = player.get(f"{url}?page=9999")
                self.statuses.append(page.status)
                if "Attack" in page.moves:
                    words = f"Shot {next(self._numbers)}."
                    self.statuses.append(status := page.play("Attack", words).status)
                    if status == 302:
                        seen = page.select("[name=seen]")[0].get("value")
                        self.acknowledged.append((url, seen, words))
            except httpx.TransportError:
                self.statuses.append("cut off")


def story(url, war):
    """The prose of every turn, once the record is seen to replay to what the pages show."""
    reader = Remote(url)
    pages = [reader.get(war["url"])]
    while pages[-1].select("[rel=next]"):
        pages.append(pages[-1].follow("Next"))
    result = replay(pages[0].follow("Download the record").response.json())
    headlines = [each for page in pages for each in page.texts(".post .headline")]
    assert result["damage"] == [int(h.split()[0]) for h in headlines if " damage to " in h]
    assert pages[0].texts(".standing b") == [f"{result['turn']} to attack"]
    for name, nation in result["nations"].items():
        assert f"{name} {nation['hp']} /" in pages[0].texts(".fighters")[0]
    return [each for page in pages for each in page.texts(".post .prose")]
