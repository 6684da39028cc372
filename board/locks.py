"""Sharing the database's write lock, of which SQLite has one for the whole site."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TypeVar

from django.db import (
    DEFAULT_DB_ALIAS,
    InternalError,
    OperationalError,
    connection,
    connections,
    transaction,
)

MOMENT_MS = 50
SHORT_WAIT = f"SET LOCAL lock_timeout = {MOMENT_MS}"
SECONDS_OF_WORK = 0.25
SECONDS_ASIDE = 0.11  # a writer that waits on SQLite tries again every tenth of a second
LOCK_NOT_AVAILABLE = "55P03"
CANNOT_WRITE = (OperationalError, InternalError)  # the second is PostgreSQL's "read only"

T = TypeVar("T")


@contextmanager
def unless_busy() -> Iterator[None]:
    """Wraps an optional write, which is dropped if it fails or would wait for the lock."""
    with suppress(*CANNOT_WRITE), ExitStack() as stack:
        with suppress(*CANNOT_WRITE):  # if the database is down, the write itself fails
            stack.enter_context(without_waiting())
            stack.enter_context(without_syncing())
        yield


def write_unless_busy(statement: str, values: Sequence[int]) -> None:
    """As `unless_busy`, for one statement. PostgreSQL gets one message instead of four."""
    guard: AbstractContextManager[None] = unless_busy()
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        # The two share a transaction. Django binds values in the client, which allows this.
        guard, statement = suppress(*CANNOT_WRITE), f"{SHORT_WAIT}; {statement}"
    with guard, connection.cursor() as cursor:
        cursor.execute(statement, values)


@contextmanager
def without_waiting() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "postgresql":
        is_nested = connection.in_atomic_block
        with transaction.atomic(), connection.cursor() as cursor:  # so a pooler keeps the setting
            cursor.execute(SHORT_WAIT)
            yield
            if is_nested:
                cursor.execute("SET LOCAL lock_timeout TO DEFAULT")
        return
    driver, usual = connection.connection, 1000 * connection.settings_dict["OPTIONS"]["timeout"]
    with connection.wrap_database_errors:
        driver.execute(f"PRAGMA busy_timeout = {MOMENT_MS}")
    try:
        yield
    finally:
        with connection.wrap_database_errors:
            driver.execute(f"PRAGMA busy_timeout = {usual}")


@contextmanager
def without_syncing() -> Iterator[None]:
    """SQLite does not wait for the disk. A power cut can then lose this write, but no other."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.ensure_connection()
    with connection.wrap_database_errors:
        connection.connection.execute("PRAGMA synchronous = NORMAL")
    try:
        yield
    finally:
        with connection.wrap_database_errors:
            connection.connection.execute("PRAGMA synchronous = FULL")


def is_busy(error: BaseException) -> bool:
    """Whether the error is only a lock timeout."""
    cause = error.__cause__
    if isinstance(cause, sqlite3.Error):
        return cause.sqlite_errorname.startswith("SQLITE_BUSY")
    return getattr(cause, "sqlstate", None) == LOCK_NOT_AVAILABLE


def in_turns(items: Iterable[T]) -> Iterator[T]:
    """Iterates, with pauses that let other writers in. Give each item its own transaction."""
    since = time.monotonic()
    for item in items:
        if time.monotonic() - since > SECONDS_OF_WORK and not connection.in_atomic_block:
            time.sleep(SECONDS_ASIDE)
            since = time.monotonic()
        yield item


def in_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """As `in_turns`, for `size` items at a time."""
    every = list(items)
    return in_turns(every[at : at + size] for at in range(0, len(every), size))


def advisory_lock(name: str) -> None:
    """Takes a named lock until the transaction ends, as before counting towards a limit."""
    if connection.vendor == "postgresql":  # SQLite's writers go one at a time anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])


@contextmanager
def streaming_rows(using: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    """Lets `iterator()` use a server-side cursor, which a pooler allows in a transaction."""
    database = connections[using]
    with transaction.atomic(using):
        usual = database.settings_dict.get("DISABLE_SERVER_SIDE_CURSORS")
        database.settings_dict = database.settings_dict | {"DISABLE_SERVER_SIDE_CURSORS": False}
        try:
            yield
        finally:
            database.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = usual
