"""Sharing the database's write lock, of which SQLite has one for the whole site."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from django.db import InternalError, OperationalError, connection, transaction

MOMENT_MS = 50
SECONDS_OF_WORK = 0.25
SECONDS_ASIDE = 0.11  # a writer that waits on SQLite tries again every tenth of a second
LOCK_NOT_AVAILABLE = "55P03"
CANNOT_WRITE = (OperationalError, InternalError)  # the second is PostgreSQL's "read only"

T = TypeVar("T")


@contextmanager
def unless_busy() -> Iterator[None]:
    """For a write that a reader can do without. It is dropped if it would wait, or fails."""
    with suppress(*CANNOT_WRITE), ExitStack() as stack:
        with suppress(*CANNOT_WRITE):  # with no database at all, the write fails in its turn
            stack.enter_context(without_waiting())
        yield


@contextmanager
def without_waiting() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        usual = 1000 * connection.settings_dict["OPTIONS"]["timeout"]
        brief, after = (f"PRAGMA busy_timeout = {ms}" for ms in (MOMENT_MS, usual))
    else:
        brief, after = f"SET lock_timeout = {MOMENT_MS}", "RESET lock_timeout"
    driver = connection.connection
    with connection.wrap_database_errors:
        driver.execute(brief)
    try:
        yield
    finally:
        with connection.wrap_database_errors:
            driver.execute(after)


def is_busy(error: BaseException) -> bool:
    """Whether all that went wrong is that somebody else held a lock."""
    cause = error.__cause__
    if isinstance(cause, sqlite3.Error):
        return cause.sqlite_errorname.startswith("SQLITE_BUSY")
    return getattr(cause, "sqlstate", None) == LOCK_NOT_AVAILABLE


def in_turns(items: Iterable[T]) -> Iterator[T]:
    """For a long job with a transaction for each item. It pauses, so that other writers get in."""
    since = time.monotonic()
    for item in items:
        if time.monotonic() - since > SECONDS_OF_WORK and not connection.in_atomic_block:
            time.sleep(SECONDS_ASIDE)
            since = time.monotonic()
        yield item


def a_few_at_a_time(items: Sequence[T], at_once: int, act: Callable[[Sequence[T]], None]) -> None:
    """The first few go in the caller's transaction, and the rest follow its commit.

    So a preview, which never commits, tries only the first few.
    """

    def the_rest() -> None:
        time.sleep(SECONDS_ASIDE)  # the caller has only just let go of the lock
        for start in in_turns(range(at_once, len(items), at_once)):
            with transaction.atomic():
                act(items[start : start + at_once])

    act(items[:at_once])
    if len(items) > at_once:
        transaction.on_commit(the_rest)
