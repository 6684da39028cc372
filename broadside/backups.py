"""A backup is one SQLite file, whichever database it came from, and restores into either."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from urllib.parse import quote

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.utils import ConnectionHandler
from filelock import FileLock

from accounts.models import User
from board.locks import streaming_rows
from board.search import index

ROWS_AT_ONCE = 500
SCRATCH = ".broadside-unfinished-"


def is_behind() -> bool:
    """Whether migrations are waiting to be applied."""
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def has_players() -> bool:
    if User._meta.db_table not in connection.introspection.table_names():
        return False
    return User.objects.exists()


def write(path: Path) -> None:
    """Writes a consistent snapshot of a running site. The file appears whole or not at all."""
    with _scratch_folder(path.parent) as folder:
        draft = Path(folder, "draft")
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(draft)])
        else:
            _write_from_postgresql(draft)
        with closing(sqlite3.connect(draft)) as file, file:
            # Sign-ins and unsubscribe links are signed with it.
            file.execute("CREATE TABLE backup AS SELECT ? AS secret_key", [settings.SECRET_KEY])
        with closing(sqlite3.connect(draft)) as file:
            file.execute("PRAGMA journal_mode=DELETE")  # or reading it leaves files beside it
        draft.chmod(0o600)
        draft.replace(path)


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[str]:
    """Yields a temporary folder. It first removes any that a killed backup left behind."""
    for left in parent.glob(f"{SCRATCH}*/lock"):
        with suppress(OSError), FileLock(left, blocking=False):
            shutil.rmtree(left.parent)
    with (
        tempfile.TemporaryDirectory(dir=parent, prefix=SCRATCH) as folder,
        FileLock(Path(folder, "lock")),
    ):
        yield folder


def _write_from_postgresql(draft: Path) -> None:
    if is_behind():
        raise CommandError("This database is from an older release. Back it up with that one.")
    with (
        _migrated(draft, settings.SECRET_KEY) as backup,
        transaction.atomic(backup),
        streaming_rows(),
    ):
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _copy_rows("default", backup)


def restore(path: Path) -> None:
    """Replaces everything, in one transaction. The backup itself is only read."""
    with _scratch_folder(settings.DATA_DIR) as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "copy")))
        secret_key = _inspect(copy)
        with _migrated(copy, secret_key) as backup:
            if connection.vendor == "sqlite":
                _set_aside_if_damaged(Path(connection.settings_dict["NAME"]))
            call_command("migrate", interactive=False, verbosity=0)
            with transaction.atomic():
                _copy_rows(backup, "default")
                index.rebuild()
    key_file = settings.DATA_DIR / "secret-key"
    key_file.touch(0o600)
    key_file.write_text(secret_key)


def _inspect(path: Path) -> str:
    """Returns the backup's secret key, if this release can read the rest."""
    try:
        with closing(sqlite3.connect(path)) as file:
            [(secret_key,)] = file.execute("SELECT secret_key FROM backup")
            applied = set(file.execute("SELECT app, name FROM django_migrations"))
        damage = _damage(path)
    except sqlite3.DatabaseError as error:
        raise CommandError(f"That is not a whole Broadside backup ({error}).") from error
    if damage:
        raise CommandError(f"That backup is damaged ({damage}).")
    if applied - set(MigrationLoader(None).disk_migrations):
        raise CommandError("That backup is from a later release. Upgrade Broadside first.")
    return str(secret_key)


def _damage(path: Path) -> str | None:
    try:
        with closing(sqlite3.connect(path)) as file:
            [(health,)] = file.execute("PRAGMA quick_check(1)")
    except sqlite3.OperationalError:
        raise  # busy or forbidden, which says nothing of damage
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if health == "ok" else health


def _set_aside_if_damaged(path: Path) -> None:
    """Renames a damaged database file, which may hold turns that the backup lacks."""
    try:
        damage = _damage(path)
    except sqlite3.OperationalError:
        return  # migrating will say what is wrong
    if damage:
        connection.close()
        names = (f"{path}.damaged{f'-{number}' if number > 1 else ''}" for number in count(1))
        kept_as = next(name for name in names if not Path(name).exists())
        for ending in ("", "-wal", "-shm"):
            if (file := Path(f"{path}{ending}")).exists():
                file.replace(f"{kept_as}{ending}")


@contextmanager
def _migrated(path: Path, secret_key: str) -> Iterator[str]:
    """Migrates a SQLite file in a subprocess, and yields a database alias for it.

    The data migrations use only the default database, so they cannot run in this process.
    """
    # Without -P, Python would import from a checkout in the working directory.
    command = [sys.executable, "-P", "-m", "broadside.cli", "migrate", "--verbosity=0"]
    overrides = {
        "DATABASE_URL": f"sqlite:///{quote(str(path))}",
        "BROADSIDE_SECRET_KEY": secret_key,
    }
    if subprocess.run(command, env=os.environ | overrides, check=False).returncode:
        raise CommandError(f"Could not write to {path.parent.parent}, so nothing was changed.")
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections["backup"] = ConnectionHandler({"default": {}, "backup": database})["backup"]
    with closing(connections["backup"]):
        yield "backup"


def _copy_rows(source: str, destination: str) -> None:
    """Table by table, since dumpdata rounds times and takes minutes on a large site."""
    target = connections[destination]
    models, quoted = apps.get_models(include_auto_created=True), target.ops.quote_name
    tables = [model._meta.db_table for model in models]
    with target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [*tables, "cache"]):
            cursor.execute(statement)
        for model, table in zip(models, tables, strict=True):
            fields = model._meta.local_concrete_fields
            columns = ", ".join(quoted(str(field.column)) for field in fields)
            blanks = ", ".join("%s" for _ in fields)
            stored = model._base_manager.using(source).order_by()
            rows = (
                [field.get_db_prep_save(v, target) for field, v in zip(fields, row, strict=True)]
                for row in stored.values_list(*(field.attname for field in fields)).iterator()
            )
            while batch := list(islice(rows, ROWS_AT_ONCE)):
                cursor.executemany(
                    f"INSERT INTO {quoted(table)} ({columns}) VALUES ({blanks})", batch
                )
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
