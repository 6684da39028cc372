import json
import re
import resource
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from tests.hosting.sites import Crowd, Remote, players, story
from tests.originals import demo
from tests.server import BROADSIDE, environment, eventually, free_port


def everything(site):
    """dumpdata shares no code with a backup. Only the order of rows and keys may differ."""
    rows = site.do("dumpdata", "--all", "--format=jsonl").splitlines()
    return sorted(json.dumps(json.loads(row), sort_keys=True) for row in rows)


def test_a_backup_under_load_restores_to_a_site_that_plays_on(site, new_site, tmp_path):
    with site.seed(wars=2).server() as server:
        with Crowd(server.url, site.wars, pause=0.3) as crowd:
            eventually(lambda: len(crowd.acknowledged) > 5)
            before = {words for _, _, words in crowd.acknowledged}
            site.do("backup", tmp_path / "backup")
        stories = [story(server.url, war) for war in site.wars]
    assert set(crowd.statuses) == {200, 302}
    assert [(f.name, stat.S_IMODE(f.stat().st_mode)) for f in tmp_path.iterdir()] == [
        ("backup", 0o600)
    ]

    copy = new_site("postgresql" if site.settings["DATABASE_URL"] else "sqlite")
    copy.migrated().do("restore", tmp_path / "backup")
    with copy.server() as server:
        for war, whole in zip(site.wars, stories, strict=True):
            kept = story(server.url, war)
            assert kept == whole[: len(kept)]
            before -= set(kept)
            pages = [player.get(war["url"]) for player in players(server.url, war)]
            assert [page.play("Attack").status for page in pages if "Attack" in page.moves] == [302]
    assert before == set()


def test_the_push_key_is_the_same_in_each_process_and_after_a_restore(new_site, tmp_path):
    def key_of(site):
        code = (
            "from board.notifications import push_encryption as p; print(p.site_key().private_pem)"
        )
        return site.do("shell", "--no-imports", "-c", code)

    first, second = new_site("sqlite"), new_site("sqlite")
    demo(first.folder)
    key = key_of(first)
    first.do("backup", tmp_path / "backup")
    second.migrated().do("restore", tmp_path / "backup")
    assert "PRIVATE KEY" in key
    assert key_of(second) == key


def test_the_demo_moves_from_sqlite_to_postgresql_and_back(new_site, tmp_path):
    first, second, third = map(new_site, ["sqlite", "postgresql", "sqlite"])
    demo(first.folder)
    third.migrated()  # the second stays empty, as a new server's would be
    second.keep_backup_tables()
    with first.server("--demo") as server:
        hits = Remote(server.url).get("/search/?q=the+tide").texts("#results a")
    for source, target in ((first, second), (second, third)):
        source.do("backup", tmp_path / "backup", "--overwrite")
        target.do("restore", tmp_path / "backup")
    assert everything(first) == everything(second) == everything(third)
    with second.server("--demo") as server:
        assert Remote(server.url).get("/search/?q=the+tide").texts("#results a") == hits != []


def test_restore_never_overwrites_unasked(site, tmp_path):
    [war] = site.seed().wars
    site.do("backup", tmp_path / "backup")
    assert "exists" in site.run("backup", tmp_path / "backup").stderr
    at_backup = everything(site)
    with site.server() as server:
        players(server.url, war)[0].get(war["url"]).play("Attack", "Since the backup.")
    later = everything(site)
    assert "add --overwrite" in site.run("restore", tmp_path / "backup").stderr
    assert everything(site) == later != at_backup
    said = site.do("restore", tmp_path / "backup", "--overwrite")
    assert everything(site) == at_backup
    with closing(sqlite3.connect(re.search(r"is kept in (\S+)\.\n", said)[1])) as replaced:
        assert ("Since the backup.",) in replaced.execute("SELECT text FROM board_post")


def test_a_bad_file_is_named_and_changes_nothing(new_site, tmp_path):
    site, file = new_site("sqlite"), tmp_path / "backup"
    assert "no site to back up" in site.run("backup", file).stderr
    before = everything(site.seed())
    assert "No such file" in site.run("backup", tmp_path / "no" / "folder").stderr

    def refusal():
        return site.run("restore", file, "--overwrite").stderr

    assert "No such file" in refusal()
    site.do("backup", file)
    with closing(sqlite3.connect(file)) as backup, backup:
        backup.execute("INSERT INTO django_migrations VALUES (999, 'board', '9999_future', '')")
    assert "later release" in refusal()
    file.write_bytes(file.read_bytes()[:300_000])
    assert "not a whole Broadside backup" in refusal()
    assert everything(site) == before


def test_an_upgrade_backs_up_first_and_that_backup_restores(site, new_site):
    site.seed().do("migrate", "mfa", "zero")
    kept_before = set(site.folder.glob("empty-tables-*"))
    for _ in range(2):
        with site.server() as server:
            pass
    kept = set(site.folder.glob("empty-tables-*"))
    assert (len(kept), kept & kept_before) == (1 if site.cluster else 0, set())
    [file] = re.findall(
        r"Backed up to (\S+)", "".join(f.read_text() for f in site.folder.glob("*.log"))
    )
    with closing(sqlite3.connect(file)) as backup, pytest.raises(sqlite3.OperationalError):
        backup.execute("SELECT * FROM mfa_authenticator")
    copy = new_site("sqlite")
    copy.migrated().do("restore", file)
    with copy.server() as server:
        assert story(server.url, site.wars[0]) == []


def test_a_damaged_database_is_set_aside_by_a_restore(new_site, tmp_path):
    site, file = new_site("sqlite").seed(), tmp_path / "backup"
    database = site.folder / "broadside.sqlite3"
    assert "the site's own database" in site.run("backup", database, "--overwrite").stderr
    site.do("backup", file)
    before = everything(site)
    database.write_bytes(b"Not a database. " * 1000)
    assert "It is damaged" in site.run("restore", file).stderr
    site.do("restore", file, "--overwrite")
    assert everything(site) == before
    assert database.with_suffix(".sqlite3.damaged").read_bytes().startswith(b"Not a database.")

    database.write_bytes(b"Nor is this one. " * 1000)
    site.do("restore", file, "--overwrite")
    assert database.with_suffix(".sqlite3.damaged").read_bytes().startswith(b"Not a database.")
    assert database.with_suffix(".sqlite3.damaged-2").read_bytes().startswith(b"Nor is this")


def test_a_restore_is_refused_while_a_server_runs(new_site, tmp_path):
    site = new_site("sqlite").seed()
    site.do("backup", tmp_path / "backup")
    with site.server():
        assert "Stop it first" in site.run("restore", tmp_path / "backup", "--overwrite").stderr


def test_a_backup_works_from_any_folder_and_into_any(new_site, tmp_path, monkeypatch):
    site, folder = new_site("postgresql").seed(), tmp_path / "a#b %20c"
    (folder / "broadside").mkdir(parents=True)
    (folder / "broadside/__init__.py").write_text("raise SystemExit('Another checkout')")
    monkeypatch.chdir(folder)
    assert "Backed up the PostgreSQL database" in site.do("backup", "backup")
    assert [each.name for each in tmp_path.iterdir()] == [folder.name]


def test_a_full_disk_is_named_and_no_restore_is_advised(new_site, tmp_path):
    site = new_site("sqlite").seed()
    site.do("migrate", "mfa", "zero")

    def said(*arguments):
        return subprocess.run(
            [BROADSIDE, *arguments],
            env=environment(site.folder),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
            capture_output=True,
            text=True,
            timeout=120,
        ).stderr

    backing_up, upgrading = said("backup", tmp_path / "b"), said("serve", f"--port={free_port()}")
    assert f"disk of {tmp_path} is full" in backing_up
    assert f"disk of {site.folder} is full" in upgrading
    assert "restore" not in backing_up + upgrading
    assert list(tmp_path.iterdir()) == []


INTERRUPTED = """
import os, signal
from pathlib import Path
from django.db.migrations.executor import MigrationExecutor
from broadside.backups.write import write
from broadside.server import startup
def die(*_, **__):
    os.kill(os.getpid(), signal.%s)
"""


@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_an_interrupted_backup_is_cleaned_up(new_site, tmp_path, how):
    site = new_site("sqlite").seed()
    script = f"{INTERRUPTED % how}Path.replace = die\nwrite(Path('{tmp_path}/one'))"
    site.run("shell", "-c", script)
    assert bool(list(tmp_path.iterdir())) == (how == "SIGKILL")
    site.do("backup", tmp_path / "two")
    assert list(tmp_path.iterdir()) == [tmp_path / "two"]


def test_interrupted_upgrades_leave_one_backup_from_before_them(new_site):
    site = new_site("sqlite").seed()
    site.do("migrate", "mfa", "zero")
    one_step = """
apply = MigrationExecutor.apply_migration
MigrationExecutor.apply_migration = lambda *given, **more: die(apply(*given, **more))
startup.prepare(demo=False)
"""
    for _ in range(2):
        assert site.run("shell", "-c", INTERRUPTED % "SIGKILL" + one_step).returncode == -9
    with site.server():
        [file] = site.folder.glob("before-upgrade-*")
    with closing(sqlite3.connect(file)) as backup, pytest.raises(sqlite3.OperationalError):
        backup.execute("SELECT * FROM mfa_authenticator")
