"""Times the commands, each as a process of its own."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.pages import timed
from benchmarks.report import Row, at_most
from benchmarks.sites import Site, command
from tests.server import Server


def measure(site: Site, new_database: Callable[[], str]) -> Iterator[Row]:
    run, database = partial(command, site.server), new_database()
    with tempfile.TemporaryDirectory() as folder:
        file, empty = Path(folder, "backup"), Server(Path(folder, "site"), DATABASE_URL=database)
        seconds = {"tick after downtime": timed(run, "tick")}  # which may post in every fight
        seconds |= {name: timed(run, name) for name in ("help", "tick", "reindex")}
        seconds["extend_clocks"] = timed(run, "extend_clocks", 1)
        backup, restore = timed(run, "backup", file), timed(command, empty, "restore", file)
    size = f"at {site.facts['size']} × the size"
    yield Row(f"commands {size}, s", ", ".join(f"{it} {s:.1f}" for it, s in seconds.items()))
    row = at_most(f"restore {size}, s", f"{restore:.1f}; backup {backup:.1f}", restore / backup, 4)
    yield Row(*row[:2]) if database else row  # the target is for SQLite
