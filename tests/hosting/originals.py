"""Data folders that are slow to make. A run makes each once, and its workers take copies."""

import fcntl
import os
import shutil
from pathlib import Path

from tests.server import Server, broadside


def made_once(name, make):
    folder = Path(os.environ["TEST_ORIGINALS"], name)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            draft.rename(folder)
    return folder


def migrated(folder):
    """Gives the folder a database with no site in it."""
    original = made_once("migrated", lambda new: broadside(new, "migrate").check_returncode())
    folder.mkdir(exist_ok=True)
    shutil.copy(original / "broadside.sqlite3", folder)
    return folder


def demo(folder):
    def fill(new):
        with Server(migrated(new), "--demo"):
            pass

    return shutil.copytree(made_once("demo", fill), folder, dirs_exist_ok=True)
