"""Writing a backup of a running site, or of one that an upgrade has yet to migrate."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from board.locks import streaming_rows
from broadside.backups import files, progress, rows, tables

SIZE = {
    "sqlite": "SELECT (page_count - freelist_count) * page_size "
    "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
    "postgresql": "SELECT pg_database_size(current_database())",
}
STEPS_BETWEEN_REPORTS = 10_000  # of SQLite's virtual machine


def is_behind() -> bool:
    """Whether migrations are waiting to be applied."""
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def has_players() -> bool:
    if User._meta.db_table not in connection.introspection.table_names():
        return False
    return User.objects.exists()


def likely_size() -> int:
    """Of a backup, in bytes."""
    with connection.cursor() as cursor:
        cursor.execute(SIZE[connection.vendor])
        return int(cursor.fetchone()[0])


def write(path: Path) -> None:
    """Writes a consistent snapshot. The file appears only once it is whole and checked."""
    with files.scratch_folder(path.parent) as folder:
        draft = folder / "draft"
        (_from_sqlite if connection.vendor == "sqlite" else _from_postgresql)(draft)
        with closing(sqlite3.connect(draft)) as file, file:
            # Sign-ins and unsubscribe links are signed with it.
            file.execute("CREATE TABLE backup AS SELECT ? AS secret_key", [settings.SECRET_KEY])
        with closing(sqlite3.connect(draft)) as file:
            file.execute("PRAGMA journal_mode=DELETE")  # or reading it leaves files beside it
        progress.step("Checking the backup")
        with files.connected(draft) as backup:
            if found := files.damage(backup):
                raise CommandError(f"The backup came out damaged ({found}), so it was not kept.")
        draft.chmod(0o600)
        draft.replace(path)


def _from_sqlite(draft: Path) -> None:
    with progress.bar("Copying", likely_size()) as bar, connection.cursor() as cursor:

        def report() -> None:
            bar.update(min(draft.stat().st_size if draft.exists() else 0, bar.total or 0) - bar.n)

        connection.connection.set_progress_handler(
            None if bar.disable else report, STEPS_BETWEEN_REPORTS
        )
        try:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        finally:
            connection.connection.set_progress_handler(None, 0)
        bar.update((bar.total or 0) - bar.n)


def _from_postgresql(draft: Path) -> None:
    """The file gets the tables that the database has now, which may be an older release's."""
    loader = MigrationLoader(connection)
    applied = [each for each in loader.applied_migrations if each in loader.graph.nodes]
    progress.step("Making the backup's tables")
    tables.create(draft, applied)
    models = loader.project_state(applied).apps.get_models(include_auto_created=True)
    with files.connected(draft) as backup, transaction.atomic(backup), streaming_rows():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        rows.copy(models, "default", backup)
