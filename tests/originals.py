"""Databases and data folders that are slow to make. Each is made once, and workers take copies."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from tests import postgres
from tests.server import Server, broadside

CHECKOUT = Path(__file__).parent.parent
MIGRATIONS_READ = ("*/migrations/*.py", "gank/data/*.toml", "constraints.txt")


def made_once(name, make, parent=None):
    """It is kept for this run, unless it is given a `parent` folder."""
    folder = Path(parent or os.environ["TEST_ORIGINALS"], name)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            draft.rename(folder)
    return folder


def made_by_migrations(name, make):
    """It is kept for later runs too, until a migration changes."""
    files = sorted(file for pattern in MIGRATIONS_READ for file in CHECKOUT.glob(pattern))
    digest = hashlib.sha256(repr([(it.name, it.read_bytes()) for it in files]).encode())
    parent = CHECKOUT / ".migrated_cache" / digest.hexdigest()[:16]
    parent.mkdir(parents=True, exist_ok=True)
    return made_once(name, make, parent)


def migrated(folder):
    """Gives the folder a database with no site in it."""
    made = made_by_migrations("sqlite", lambda new: broadside(new, "migrate").check_returncode())
    folder.mkdir(exist_ok=True)
    shutil.copy(made / "broadside.sqlite3", folder)
    return folder


def migrate_postgresql(url):
    """Fills an empty database. Only the first is migrated, and the others load its dump."""
    dumped = []

    def dump(folder):
        broadside(folder, "migrate", DATABASE_URL=url).check_returncode()
        subprocess.check_call([postgres.program("pg_dump"), "-O", "-f", folder / "dump.sql", url])
        dumped.append(url)

    made = made_by_migrations("postgresql", dump)
    if not dumped:
        postgres.load(made / "dump.sql", url)
    return url


def demo(folder):
    def fill(new):
        with Server(migrated(new), "--demo"):
            pass

    return shutil.copytree(made_once("demo", fill), folder, dirs_exist_ok=True)
