"""`make bench`. It prints each figure beside its target, and fails if a target is missed."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks import (
    against_rivals,
    commands,
    costly_input,
    costly_pages,
    one_account,
    routes,
    sites,
    watchers,
)
from benchmarks.report import Row
from benchmarks.sites import Site
from tests.postgres import Cluster

NewDatabase = Callable[[], str]  # gives the address of an empty one, or "" for SQLite


def set_up(folder: Path, python: Path, new_database: NewDatabase, sizes: list[int]) -> list[Site]:
    """django-machina, the floor, and then Broadside at each size."""
    with ThreadPoolExecutor(2) as pool:
        ours = [pool.submit(sites.broadside, folder, it, new_database()) for it in sizes[::-1]]
        rivals = [
            pool.submit(sites.rival, it, folder, python, new_database())
            for it in ("machina", "floor")
        ]
    return [each.result() for each in (*rivals, *ours[::-1])]


def measure(machina: Site, floor: Site, *ours: Site, new_database: NewDatabase) -> Iterator[Row]:
    """With one size, it is the short form. No server runs while a process holds the write lock."""
    usual, largest = ours[0], ours[-1]
    with usual.server, machina.server, floor.server:
        yield from costly_pages.in_a_campaign(usual)
        yield from against_rivals.measure(usual, machina, floor)
    with usual.server:
        yield from watchers.measure(usual)
    found = routes.ask_each(ours, "routes")
    with ExitStack() as running:
        for each in ours:
            running.enter_context(each.server)
        yield from routes.reading(ours, found)
        yield from costly_pages.in_the_laboratory(largest)
        yield from one_account.measure(largest)
    yield from routes.posting(found)
    yield from routes.polling(largest)
    if usual is largest:
        return
    yield from routes.with_many_rows(ours)
    for each in ours:
        yield from commands.measure(each, new_database)
    if not usual.server.settings["DATABASE_URL"]:
        with usual.server:
            yield from costly_input.measure(usual)
        for job, wait in largest.ask("long_jobs").items():
            yield Row(f"wait for the lock, s: {job}", f"{wait:.2f}", "at most 1", wait <= 1)


def on_each_database(folder: Path, *, is_short: bool) -> Iterator[Row]:
    python, sizes = sites.install_rivals(folder), [1] if is_short else [1, 10]
    with ExitStack() as running:
        for name in ["SQLite"] if is_short else ["SQLite", "PostgreSQL"]:
            new = str if name == "SQLite" else running.enter_context(Cluster()).new_database
            yield Row(f"ON {name.upper()}", "")
            yield from measure(*set_up(folder / name, python, new, sizes), new_database=new)


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("--short", action="store_true", help="SQLite, at the usual size only")
    is_short, missed = parser.parse_args().short, 0
    if not shutil.which("chromium"):
        sys.exit("Install Chromium, which weighs the first visit.")
    with tempfile.TemporaryDirectory() as folder:
        for row in on_each_database(Path(folder), is_short=is_short):
            missed += not row.met
            print(row, flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
