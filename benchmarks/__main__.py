"""`make bench`. It prints each figure beside its target, and fails if a target is missed."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from itertools import repeat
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

RIVALS = "machina", "floor"

NewDatabase = Callable[[], str]  # gives the address of an empty one, or "" for SQLite


def set_up(folder: Path, sizes: list[int], cluster: Cluster | None) -> dict[str, list[Site]]:
    """For each database: django-machina, the floor, and then Broadside at each size."""
    on_sqlite, on_postgresql = folder / "sqlite", folder / "postgresql"
    with ThreadPoolExecutor(2) as pool:
        filling = [pool.submit(sites.broadside, on_sqlite, size) for size in reversed(sizes)]
        python = sites.install_rivals(folder)
        found = {"SQLite": [sites.rival(name, on_sqlite, python) for name in RIVALS]}
        if cluster:
            found["PostgreSQL"] = [
                sites.rival(name, on_postgresql, python, cluster.new_database()) for name in RIVALS
            ]
        found["SQLite"] += (ours := [each.result() for each in reversed(filling)])
        if cluster:
            databases = [cluster.new_database() for _ in ours]
            found["PostgreSQL"] += pool.map(sites.moved, ours, repeat(on_postgresql), databases)
    return found


def measure(machina: Site, floor: Site, *ours: Site, new_database: NewDatabase) -> Iterator[Row]:
    """With one size, it is the short form. No server runs while a process holds the write lock."""
    usual, largest = ours[0], ours[-1]
    found = routes.ask_each(ours, "routes")  # before any posting, which only the usual site gets
    with usual.server, machina.server, floor.server:
        yield from costly_pages.in_a_campaign(usual)
        yield from against_rivals.measure(usual, machina, floor)
    with usual.server:
        yield from watchers.measure(usual)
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
    with nullcontext() if is_short else Cluster() as cluster:
        for name, found in set_up(folder, [1] if is_short else [1, 10], cluster).items():
            yield Row(f"ON {name.upper()}", "")
            new_database = cluster.new_database if cluster and name == "PostgreSQL" else str
            yield from measure(*found, new_database=new_database)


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
