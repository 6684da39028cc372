"""The backups that the site makes by itself: daily, and before an upgrade or a restore."""

import errno
import logging
import re
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from filelock import FileLock, Timeout

from accounts.models import User, governors
from board.fights import outages
from board.models import Notification
from board.notifications.notify import notify
from board.time import now
from broadside.backups import write
from broadside.models import BackupFailure

DAILY, BEFORE_UPGRADE, BEFORE_RESTORE = "daily", "before-upgrade", "before-restore"
NAME = re.compile(rf"({DAILY}|{BEFORE_UPGRADE}|{BEFORE_RESTORE})-(\d{{8}}-\d{{6}})\.backup")
STAMP = "%Y%m%d-%H%M%S"
EVERY, TRIED_AGAIN_AFTER = timedelta(days=1), timedelta(hours=1)
ALL_FOR, WEEKLY_FOR = timedelta(days=7), timedelta(days=35)
LEAST_FREE = 100 * 1024 * 1024  # bytes that a backup leaves for the site to go on in
CANNOT_BACK_UP = (OSError, DatabaseError, sqlite3.Error, CommandError)

logger = logging.getLogger(__name__)


class Backup(NamedTuple):
    at: datetime
    kind: str
    path: Path
    size: int


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def path_for(kind: str) -> Path:
    parent = folder() if kind == DAILY else settings.DATA_DIR
    return Path(parent, f"{kind}-{now():{STAMP}}.backup")


def every() -> list[Backup]:
    """Newest first. A file of any other name is the operator's own, and is left alone."""
    found = []
    for path in (*folder().glob("*.backup"), *settings.DATA_DIR.glob("*.backup")):
        if name := NAME.fullmatch(path.name):
            with suppress(ValueError, FileNotFoundError):
                at = datetime.strptime(name[2], STAMP).replace(tzinfo=UTC)
                found.append(Backup(at, name[1], path, path.stat().st_size))
    return sorted(found, reverse=True)


def latest() -> Backup | None:
    """One that is dated in the future was made by a wrong clock."""
    return next((each for each in every() if each.at <= now()), None)


def back_up_if_due() -> None:
    """The scheduler's job. Of the processes that share a data folder, only one makes it."""
    if not _is_due():
        return
    with suppress(Timeout), FileLock(settings.DATA_DIR / "backing-up.lock", blocking=False):
        if _is_due():
            _back_up()


def _is_due() -> bool:
    if (last := latest()) and last.at > now() - EVERY:
        return False
    if not User.objects.exists():  # there is nothing to keep until it has a governor
        return False
    return not BackupFailure.objects.filter(at__range=(now() - TRIED_AGAIN_AFTER, now())).exists()


def _back_up() -> None:
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
        make(path_for(DAILY))
    except CANNOT_BACK_UP as error:
        reason = getattr(error, "strerror", None) or str(error)
        logger.error("The daily backup failed: %s", reason)
        if BackupFailure.objects.update_or_create({"at": now(), "reason": reason}, pk=1)[1]:
            words = f"The site could not back itself up: {reason.rstrip('.')}."
            notify(governors(), Notification.Kind.TURN, words, reverse("health"), in_public=None)
        return
    BackupFailure.objects.all().delete()
    if outages.is_date_trusted():
        for each in outdated(every()):
            each.path.unlink(missing_ok=True)


def make(path: Path) -> None:
    """Backups take at most half of the room that there would be without them, oldest out first.

    The newest is never deleted to make room, and nothing is unless the new one will then fit.
    """
    size, free, backups = write.likely_size(), shutil.disk_usage(path.parent).free, every()
    held, older = sum(each.size for each in backups), backups[1:]
    if free + sum(each.size for each in older) < size + LEAST_FREE:
        needs = f"A backup needs {filesizeformat(size + LEAST_FREE)} of free disk"
        raise OSError(errno.ENOSPC, f"{needs}, and there is {filesizeformat(free)}")
    while older and free - size < max(held + size, LEAST_FREE):
        oldest = older.pop()
        oldest.path.unlink(missing_ok=True)
        free, held = free + oldest.size, held - oldest.size
    write.write(path)


def outdated(backups: Sequence[Backup]) -> list[Backup]:
    """Keeps all for a week, then the first of each week, and then the first of each month."""
    found, periods = [], set[object]()
    for each in sorted(backups):
        age = now() - each.at
        week, month = ("week", *each.at.isocalendar()[:2]), ("month", each.at.year, each.at.month)
        is_first = month not in periods or (age < WEEKLY_FOR and week not in periods)
        is_wanted = age < ALL_FOR or is_first or each.kind != DAILY
        if not is_wanted or age + EVERY > settings.BACKUPS_KEPT_FOR:  # this runs once a day
            found.append(each)
        else:
            periods |= {week, month}
    return found
