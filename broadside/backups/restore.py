import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import BinaryIO

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction

from board.search import index
from broadside.backups import automatic, files, progress, rows, write

PAGES_AT_ONCE = 2000


def restore(given: BinaryIO) -> Path | None:
    """Replaces everything, in one transaction. Returns a backup of the site that was there."""
    with files.scratch_folder(settings.DATA_DIR) as folder:
        copy = folder / "copy"
        progress.step("Checking the backup")
        with copy.open("wb") as draft:
            shutil.copyfileobj(given, draft)
        secret_key, applied = files.inspect(copy)
        if applied != (every := files.every_migration()):
            progress.step("Upgrading the backup to this release")
            files.migrate(copy, secret_key, every)
        replaced = None
        if files.damage():
            _set_aside_the_database()
        elif write.has_players():  # in case the wrong file was picked
            progress.step("Backing up the site that is here now")
            automatic.make(replaced := automatic.path_for(automatic.BEFORE_RESTORE))
        (_into_sqlite if connection.vendor == "sqlite" else _into_postgresql)(copy)
    key_file = settings.DATA_DIR / "secret-key"
    key_file.touch(0o600)
    key_file.write_text(secret_key)
    return replaced


def _into_sqlite(copy: Path) -> None:
    """The file is made ready first, and then copied over the database page by page."""
    database = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(copy)) as file, file:
        file.execute("DROP TABLE backup")
        file.execute("DELETE FROM cache")
        is_indexed = file.execute("SELECT 1 FROM board_search LIMIT 1").fetchone()
    if not is_indexed:  # a backup of PostgreSQL has no index
        progress.step("Building the search index")
        with files.connected(copy) as backup:
            index.rebuild(using=backup)
    connection.close()
    with (
        closing(sqlite3.connect(copy)) as file,
        closing(sqlite3.connect(database)) as site,
        progress.bar("Restoring", size := copy.stat().st_size) as bar,
    ):

        def report(status: int, left: int, pages: int) -> None:
            bar.update(size * (pages - left) // pages - bar.n)

        file.backup(site, pages=PAGES_AT_ONCE, progress=report)


def _into_postgresql(copy: Path) -> None:
    progress.step("Making the database's tables")
    call_command("migrate", interactive=False, verbosity=0)
    with files.connected(copy) as backup, transaction.atomic():
        rows.copy(apps.get_models(include_auto_created=True), backup, "default")
        progress.step("Building the search index")
        index.rebuild()


def _set_aside_the_database() -> None:
    """Renames a damaged file, which may hold turns that the backup lacks."""
    connection.close()
    path = connection.settings_dict["NAME"]
    names = (f"{path}.damaged{f'-{number}' if number > 1 else ''}" for number in count(1))
    kept_as = next(name for name in names if not Path(name).exists())
    for ending in ("", "-wal", "-shm"):
        if (file := Path(f"{path}{ending}")).exists():
            file.replace(f"{kept_as}{ending}")
