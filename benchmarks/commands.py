"""Times the commands, each as a process of its own."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.pages import timed
from benchmarks.report import Row, at_most
from benchmarks.sites import Site
from tests.server import broadside


def measure(site: Site, new_database: Callable[[], str]) -> Iterator[Row]:
    def run(*arguments: object, folder: Path = site.server.data_dir, **settings: str) -> None:
        done = broadside(folder, *arguments, **site.server.settings | settings)
        assert done.returncode == 0, done.stderr

    with tempfile.TemporaryDirectory() as folder:
        file, empty = (
            Path(folder, "backup"),
            {"folder": Path(folder, "site"), "DATABASE_URL": new_database()},
        )
        seconds = {name: timed(run, name) for name in ("help", "tick", "reindex")}
        seconds["extend_clocks"] = timed(run, "extend_clocks", 1)
        backup, restore = timed(run, "backup", file), timed(lambda: run("restore", file, **empty))
    size = f"at {site.facts['size']} × the size"
    yield Row(f"commands {size}, s", ", ".join(f"{it} {s:.1f}" for it, s in seconds.items()))
    row = at_most(f"restore {size}, s", f"{restore:.1f}; backup {backup:.1f}", restore / backup, 4)
    yield Row(*row[:2]) if empty["DATABASE_URL"] else row  # the target is for SQLite
