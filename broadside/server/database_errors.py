"""What to tell an operator whose command has failed on the database."""

import sqlite3

from django.db import DatabaseError

NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "53100")  # the last is PostgreSQL's
DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
RESTORE = (
    "`broadside restore FILE --overwrite` replaces it with a backup, and keeps the damaged file."
)


def code_of(error: DatabaseError | sqlite3.Error) -> str:
    cause = error.__cause__ or error
    return str(getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", ""))


def is_out_of_room(error: DatabaseError | sqlite3.Error) -> bool:
    return code_of(error).startswith(NO_ROOM)


def advice(error: DatabaseError | sqlite3.Error, data_dir: object) -> str:
    """Restoring loses every move since the backup, so it is advised only for damage."""
    if is_out_of_room(error):
        disk = "PostgreSQL" if code_of(error).isdigit() else data_dir
        return f"The disk of {disk} is full, or failing. Make room, and run this again."
    if code_of(error).startswith(DAMAGED):
        return f"It is damaged. {RESTORE}"
    return "Check DATABASE_URL and BROADSIDE_DATA_DIR. `broadside serve` sets up a new database."
