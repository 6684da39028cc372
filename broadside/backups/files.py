"""Working on a backup's file, which is a SQLite database."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connections
from django.db.migrations.loader import MigrationLoader
from django.db.utils import ConnectionHandler
from filelock import FileLock

SCRATCH = ".broadside-unfinished-"
Migration = tuple[str, str]  # an app's label, and a name


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a temporary folder. It first removes any that a killed backup left behind."""
    for left in parent.glob(f"{SCRATCH}*/lock"):
        with suppress(OSError), FileLock(left, blocking=False):
            shutil.rmtree(left.parent)
    with (
        tempfile.TemporaryDirectory(dir=parent, prefix=SCRATCH) as folder,
        FileLock(Path(folder, "lock")),
    ):
        yield Path(folder)


def inspect(path: Path) -> tuple[str, set[Migration]]:
    """Returns a backup's secret key and its migrations, if it is whole and not too new."""
    try:
        with closing(sqlite3.connect(path)) as file:
            [(secret_key,)] = file.execute("SELECT secret_key FROM backup")
            applied = set(file.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.DatabaseError as error:
        raise CommandError(f"That is not a whole Broadside backup ({error}).") from error
    with connected(path) as backup:
        if found := damage(backup):
            raise CommandError(f"That backup is damaged ({found}).")
    if applied - every_migration():
        raise CommandError("That backup is from a later release. Upgrade Broadside first.")
    return str(secret_key), applied


def damage(using: str = DEFAULT_DB_ALIAS) -> str | None:
    """It reads the whole file. PostgreSQL has no such check."""
    if connections[using].vendor != "sqlite":
        return None
    try:
        with connections[using].cursor() as cursor:
            [(health,)] = cursor.execute("PRAGMA quick_check(1)").fetchall()
    except OperationalError:
        raise  # busy or forbidden, which says nothing of damage
    except DatabaseError as error:
        return str(error)
    return None if health == "ok" else str(health)


def every_migration() -> set[Migration]:
    return set(MigrationLoader(None).disk_migrations)


def migrate(path: Path, secret_key: str, wanted: Collection[Migration]) -> None:
    """In a subprocess, since the data migrations use only the default database."""
    # Without -P, Python would import from a checkout in the working directory.
    command = [sys.executable, "-P", "-m", "broadside.backups.migrate", *map(".".join, wanted)]
    overrides = {
        "DATABASE_URL": f"sqlite:///{quote(str(path))}",
        "BROADSIDE_SECRET_KEY": secret_key,
    }
    if subprocess.run(command, env=os.environ | overrides, check=False).returncode:
        raise CommandError(f"Could not write to {path.parent.parent}, so nothing was changed.")


@contextmanager
def connected(path: Path) -> Iterator[str]:
    """Yields a database alias for the file."""
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections["backup"] = ConnectionHandler({"default": {}, "backup": database})["backup"]
    with closing(connections["backup"]):
        yield "backup"
