"""When backups are made and deleted. Real ones are written in `tests/hosting`."""

import errno
import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest

from board.time import now
from broadside.backups import automatic, write
from tests.board.steps import notifications
from tests.factories import PASSWORD
from tests.surfer import Surfer

MB = 1024 * 1024


@pytest.fixture
def disk(wait, governor, settings, tmp_path, monkeypatch):
    """Has `room` bytes for backups, each of which is of `size` bytes."""
    disk = SimpleNamespace(room=10_000 * MB, size=MB, error=None)

    def write_blank(path):
        if disk.error:
            raise disk.error
        with path.open("wb") as file:
            file.truncate(disk.size)

    def usage(_):
        return SimpleNamespace(free=disk.room - sum(each.size for each in automatic.every()))

    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(write, "write", write_blank)
    monkeypatch.setattr(write, "likely_size", lambda: disk.size)
    monkeypatch.setattr(shutil, "disk_usage", usage)
    return disk


@pytest.fixture
def run_for(disk, time_machine):
    def run_for(days):
        for _ in range(days):
            time_machine.shift(timedelta(days=1))
            automatic.back_up_if_due()

    return run_for


def ages():
    return [(now() - each.at).days for each in automatic.every()]


def test_one_is_made_at_first_and_then_daily(disk, wait, governor):
    assert "There is none yet" in governor.get("/admin/")
    automatic.back_up_if_due()
    wait(hours=23)
    automatic.back_up_if_due()
    assert ages() == [0]
    assert "The last was made 23 hours ago" in governor.get("/admin/")
    wait(hours=1)
    automatic.back_up_if_due()
    assert ages() == [0, 1]


def test_a_site_with_nobody_in_it_is_not_backed_up(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    automatic.back_up_if_due()
    assert list(tmp_path.iterdir()) == []


def test_older_ones_are_thinned_and_none_outlasts_what_the_privacy_page_says(run_for, visitor):
    assert "within 90 days" in visitor.get("/pages/privacy/").texts("#backups")[0]
    own = automatic.folder().with_name("monday.backup")
    own.touch()
    run_for(100)
    for _ in range(40):
        run_for(1)
        kept = ages()
        assert kept[:7] == list(range(7))
        assert 4 <= sum(7 <= age < 35 for age in kept) <= 6
        assert 55 < kept[-1] < 90
        assert len(kept) <= 16
    assert own.exists()


def test_they_take_at_most_half_of_the_room(disk, run_for):
    disk.room, disk.size = 1000 * MB, 150 * MB
    run_for(10)
    assert ages() == [0, 1, 2]


def test_with_no_room_the_old_ones_stay_and_the_governor_is_told_once(
    disk, run_for, governor, officer
):
    run_for(2)
    disk.room = 50 * MB
    run_for(2)
    assert ages() == [2, 3]
    [warning] = notifications(governor)
    assert "could not back itself up: A backup needs 101.0 MB of free disk" in warning
    assert notifications(officer) == []
    assert not officer.get("/admin/").select("#backup-warning")
    page = governor.get("/admin/").follow("Backups need your attention")
    assert "The last try failed" in " ".join(page.texts(".problem"))


def test_a_failure_is_tried_again_in_an_hour_and_the_warning_ends(disk, wait, governor):
    disk.error = OSError(errno.EACCES, "Permission denied")
    automatic.back_up_if_due()
    assert "Permission denied" in governor.get("/admin/").texts("#backup-warning")[0]
    disk.error = None
    automatic.back_up_if_due()
    assert ages() == []
    wait(minutes=61)
    automatic.back_up_if_due()
    assert ages() == [0]
    assert not governor.get("/admin/").select("#backup-warning")


def test_only_the_governor_downloads_one_and_only_with_their_password(
    disk, wait, governor, officer, tusk, visitor
):
    disk.size = 5
    automatic.back_up_if_due()
    form = governor.get("/admin/").follow("Health and backups").follow("Daily")
    assert "not your password" in form.submit("Continue", password="a guess").error
    assert notifications(governor) == []
    assert "Your password" in governor.get(f"{form.url}?file")
    unlocked = form.submit("Continue", password=PASSWORD)
    file = unlocked.follow("Download")
    assert file.html == "\0" * 5
    assert file.response["Content-Disposition"].startswith('attachment; filename="daily-')
    assert "no-store" in file.response["Cache-Control"]
    assert notifications(governor) == ["A governor has unlocked a backup"]
    assert [it.post(form.url, {"password": PASSWORD}).status for it in (officer, tusk)] == [403] * 2
    assert "Sign In" in visitor.post(form.url, {"password": PASSWORD})
    assert "Your password" in Surfer(governor.user).get(file.url)
    wait(minutes=5)
    assert "Your password" in unlocked.follow("Download")


def test_passwords_cannot_be_guessed_at_there(disk, governor):
    automatic.back_up_if_due()
    form = governor.get("/admin/health/").follow("Daily")
    for _ in range(10):
        form.submit("Continue", password="a guess")
    assert "too often" in form.submit("Continue", password=PASSWORD).error


def test_no_other_file_can_be_downloaded(disk, governor, tmp_path):
    (tmp_path / "secret-key").write_text("hush")
    for name in ("secret-key", "..%2Fsecret-key", "daily-20270101-000000.backup"):
        assert governor.post(f"/admin/backups/{name}/", {"password": PASSWORD}).status == 404
