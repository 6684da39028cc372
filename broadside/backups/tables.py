"""The empty tables with which a backup of PostgreSQL starts.

Making them runs every migration, which takes longer than copying most sites' rows. So the data
folder keeps them for the next backup.
"""

import hashlib
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings

from broadside.backups import files

KEPT_AS = "empty-tables-{}.sqlite3"


def create(path: Path, migrations: Collection[files.Migration]) -> None:
    digest = hashlib.sha256(repr(sorted(migrations)).encode()).hexdigest()[:16]
    kept = settings.DATA_DIR / KEPT_AS.format(digest)
    if kept.exists():
        _copy(kept, path)
        return
    files.migrate(path, settings.SECRET_KEY, migrations)
    # A full data folder must not stop a backup to another disk.
    with suppress(OSError, sqlite3.OperationalError), files.scratch_folder(kept.parent) as folder:
        _copy(path, folder / "draft")
        (folder / "draft").replace(kept)
        for outdated in set(kept.parent.glob(KEPT_AS.format("*"))) - {kept}:
            outdated.unlink()


def _copy(source: Path, destination: Path) -> None:
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(destination)) as new:
        old.backup(new)
        new.execute("PRAGMA journal_mode=DELETE")  # or reading it leaves files beside it
