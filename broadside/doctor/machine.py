"""The checks that call nothing: the database, the disk, backups, the clock and the scheduler."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now
from django.template.defaultfilters import filesizeformat
from django.utils.timesince import timesince

from accounts.models import User
from board.models import Fight, Heartbeat, Job, Post
from board.time import now
from broadside.backups import automatic, files, write
from broadside.doctor.findings import Finding
from broadside.models import BackupFailure, DemoMark
from broadside.server.database_errors import RESTORE

LATE = timedelta(minutes=5)
SILENT = timedelta(seconds=30)
BACKUP_IS_LATE = timedelta(days=2)
SET_THE_CLOCK = "Turn on time synchronisation: timedatectl set-ntp true. Deadlines will follow it."


def database(*, reads_it_all: bool) -> Finding:
    if reads_it_all and (damage := files.damage()):
        return Finding("Database", f"It is damaged ({damage}).", f"Stop the site. {RESTORE}")
    if write.is_behind():
        advice = "Run `broadside serve`, which backs it up and upgrades it."
        return Finding("Database", "It is empty, or from an older release.", advice)
    return Finding("Database", f"{connection.display_name}.")


def check() -> Iterator[Finding]:
    yield from (_disk(), backups(), _clock(), _scheduler())
    if settings.DEBUG and settings.PUBLIC_URL:
        found = "It is on, so an error shows the site's settings to anyone."
        yield Finding("Debug mode", found, "Remove BROADSIDE_DEBUG, and restart.")


def _disk() -> Finding:
    free, size = shutil.disk_usage(settings.DATA_DIR).free, write.likely_size()
    needed = size + 2 * automatic.LEAST_FREE
    found = (
        f"{filesizeformat(free)} is free in {settings.DATA_DIR}. "
        f"The database takes {filesizeformat(size)}."
    )
    advice = f"Make room. The site and its next backup want {filesizeformat(needed)}."
    return Finding("Disk", found, advice if free < needed else "")


def backups() -> Finding:
    last = automatic.latest()
    age = f"The last was made {_ago(last.at)}." if last else "There is none yet."
    if not settings.BACKS_UP_DAILY or DemoMark.objects.exists():
        return Finding("Backups", f"Daily backups are switched off. {age}")
    if failure := BackupFailure.objects.first():
        advice = (
            "Put right any problem with the database or the disk, "
            f"and check that the site may write in {automatic.folder()}."
        )
        return Finding(
            "Backups", f"The last try failed: {failure.reason.rstrip('.')}. {age}", advice
        )
    first_joined = User.objects.order_by("pk").values_list("date_joined", flat=True).first()
    if (last.at if last else first_joined or now()) < now() - BACKUP_IS_LATE:
        return Finding(
            "Backups", age, "Only `broadside serve` makes them. Start it, or read its log."
        )
    return Finding("Backups", age)


def _clock() -> Finding:
    """Outside services are compared with it too, if any is switched on."""
    newest = Post.objects.order_by("-pk").values_list("created_at", flat=True).first()
    if newest and newest > now() + LATE:
        found = f"It says {now():%d %b %Y, %H:%M} UTC, which is before the newest post."
        return Finding("Clock", found, SET_THE_CLOCK)
    theirs = Heartbeat.objects.annotate(moment=Now()).values_list("moment", flat=True).first()
    if theirs and connection.vendor == "postgresql" and abs(theirs - now()) > SILENT:
        return Finding("Clock", "This machine's and the database server's differ.", SET_THE_CLOCK)
    return Finding("Clock", f"It says {now():%d %b %Y, %H:%M} UTC.")


def _scheduler() -> Finding:
    heartbeat, late = Heartbeat.objects.first() or Heartbeat(), now() - LATE
    if heartbeat.at and heartbeat.at < now() - SILENT:
        found = f"It last ran {_ago(heartbeat.at)}, so every clock is stopped."
        return Finding(
            "Scheduler", found, "Start `broadside serve`, or read its log for why it stopped."
        )
    if heartbeat.is_cut_off and heartbeat.reached_url == settings.SITE_URL:
        found = "Every clock is stopped, because the site's address has stopped answering."
        return Finding(
            "Scheduler", found, "Put the address right. The clocks then go on by themselves."
        )
    overdue = Fight.objects.filter(deadline__lt=late, is_mirrored=False, time_owed=None)
    if stuck := overdue.count() + Job.objects.filter(due_at__lt=late).count():
        advice = "Read the log of `broadside serve`. If you use none, run `broadside tick` often."
        return Finding("Scheduler", f"Deadlines or jobs that are overdue: {stuck}.", advice)
    return Finding("Scheduler", "It is running." if heartbeat.at else "Nothing is overdue.")


def _ago(moment: datetime) -> str:
    is_recent = moment > now() - timedelta(minutes=1)
    return "under a minute ago" if is_recent else f"{timesince(moment, now(), depth=1)} ago"
