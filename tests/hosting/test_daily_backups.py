import os
import pty
import sqlite3
import stat
import subprocess
import termios
from contextlib import closing, suppress

from tests.hosting.test_backups import everything
from tests.server import BROADSIDE, environment, eventually

BY_DEFAULT = {"BROADSIDE_BACKUPS": ""}


def lasting(site):
    return [row for row in everything(site) if '"board.heartbeat"' not in row]


def test_a_site_restored_from_its_automatic_backup_is_the_same_site(site, new_site):
    with site.seed().server(**BY_DEFAULT):
        [file] = eventually(lambda: list(site.folder.glob("backups/*.backup")), 300)
        assert site.do("doctor").endswith("All is well.\n")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    copy = new_site("sqlite")
    piped = {"input": file.read_bytes(), "env": environment(copy.folder)}
    subprocess.run([BROADSIDE, "restore", "-"], check=True, **piped)
    assert lasting(copy) == lasting(site)
    assert (copy.folder / "secret-key").read_text() == (site.folder / "secret-key").read_text()


def in_a_terminal(site, *arguments):
    (ours, theirs), shown = pty.openpty(), b""
    termios.tcsetwinsize(theirs, (24, 80))
    with subprocess.Popen([BROADSIDE, *arguments], env=environment(site.folder), stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # it has ended
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    return shown.decode()


def test_progress_is_shown_in_a_terminal_and_nowhere_else(new_site, tmp_path):
    site, file = new_site("sqlite").seed(), tmp_path / "backup"
    assert "Copying: 100%" in in_a_terminal(site, "backup", file)
    assert "Restoring: 100%" in in_a_terminal(site, "restore", file, "--overwrite")
    piped = subprocess.run(
        [BROADSIDE, "backup", "-"], env=environment(site.folder), capture_output=True
    )
    assert piped.stdout.startswith(b"SQLite format 3")
    assert piped.stderr.startswith(b"Backed up")


def test_the_doctor_finds_one_damaged_page(new_site):
    database = (site := new_site("sqlite").seed()).folder / "broadside.sqlite3"
    with closing(sqlite3.connect(database)) as file:
        [(page,)] = file.execute("SELECT rootpage FROM sqlite_master WHERE name = 'board_entry'")
        [(size,)] = file.execute("PRAGMA page_size")
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"x" * size)
    assert "PROBLEM Database: It is damaged" in site.run("doctor").stdout
