"""A pytest plugin that spares PostgreSQL the tests that repeat other tests' SQL.

Each run on SQLite notes the statements of each test. `--each-statement-once` then keeps enough
tests to send every one of them, and any test of which there is no note.
"""

import re
from functools import lru_cache
from zlib import crc32

import pytest
from django.db import connection

NOTES = "broadside/statements"
# Lists of values, savepoints' names and limits differ from one run of a statement to the next.
DETAILS = re.compile(r'[\s(),]*%s(?:[\s(),]|%s|NULL)*|"s\d+_x\d+"|\b\d+\b')
# Each database has its own way with values such as accents and very long numbers.
ALWAYS = ("tests/safety/test_fuzz.py", "tests/board/search/", "tests/accounts/")

noted = {}


def pytest_addoption(parser):
    parser.addoption("--each-statement-once", action="store_true", help=__doc__.partition("\n")[0])


@lru_cache(maxsize=10_000)
def digest(sql):
    return crc32(DETAILS.sub("", sql).encode())


@pytest.fixture(autouse=True)
def _locks_show_on_sqlite(monkeypatch):
    """As a comment, so that a query that locks rows differs from its twin that does not."""
    if connection.vendor == "sqlite":
        for name in ("update", "update_of", "no_key_update", "update_skip_locked"):
            monkeypatch.setattr(connection.features, f"has_select_for_{name}", True)
        monkeypatch.setattr(connection.ops, "for_update_sql", lambda **_: "/* FOR NO KEY UPDATE */")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    sent, seen = [], set()
    item.user_properties.append(("statements", sent))

    def note(execute, sql, *details):
        if (key := digest(sql)) not in seen:
            seen.add(key)
            sent.append(key)
        return execute(sql, *details)

    with connection.execute_wrapper(note):
        return (yield)


def pytest_runtest_logreport(report):
    if report.when == "call":
        noted[report.nodeid] = dict(report.user_properties)["statements"]


def pytest_sessionfinish(session):
    cache, is_a_worker = session.config.cache, hasattr(session.config, "workerinput")
    if noted and connection.vendor == "sqlite" and not is_a_worker:
        cache.set(NOTES, cache.get(NOTES, {}) | noted)


def pytest_collection_modifyitems(config, items):
    if config.getoption("each_statement_once"):
        notes = config.cache.get(NOTES, {})
        spared = repeats({it.nodeid: set(notes[it.nodeid]) for it in items if it.nodeid in notes})
        config.hook.pytest_deselected(items=[it for it in items if it.nodeid in spared])
        items[:] = [it for it in items if it.nodeid not in spared]


def repeats(statements):
    """The tests that are not needed, once those that send the most new statements are taken."""
    sent = set().union(*(its for test, its in statements.items() if test.startswith(ALWAYS)))
    left = {test: its for test, its in statements.items() if not test.startswith(ALWAYS)}
    new = left
    while new := {test: rest for test, its in new.items() if (rest := its - sent)}:
        sent |= left.pop(max(new, key=lambda test: len(new[test])))
    return set(left)
