"""Runs timed work, such as deadlines and queued mail. Several processes may run it at once."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models import QuerySet

from board import chores, jobs
from board.errors import log_errors
from board.fights import games, lifecycle, outages, standing_orders, uptime_check
from board.forms import idempotency
from board.images import post_images
from board.inbox import send_push, tasks
from board.locks import in_turns, unless_busy
from board.matchmaking import challenges
from board.models import Fight, IdempotencyKey, PostImage, Punishment
from board.moderation import player_rulings
from board.notifications import discord, send_mail
from board.referee import Refusal
from board.threads import deleting
from board.time import now
from board.tournaments import rounds, seasons

SECONDS_BETWEEN_TICKS = 1
SECONDS_BETWEEN_CHORES = 600
KEYS_A_TICK = 20
SENDERS = (send_mail.send_due, discord.send_due, send_push.send_due)

T = TypeVar("T")
logger = logging.getLogger(__name__)


def tick() -> None:
    play_orders()
    check_deadlines()
    finish_jobs()
    run_tournaments()


def keep_tidy() -> None:
    chores.clear_expired()
    time.sleep(SECONDS_BETWEEN_CHORES)


def run_tournaments() -> None:
    _each(rounds.due(), rounds.advance)


def play_orders() -> None:
    _each(standing_orders.due(), standing_orders.carry_out)


def finish_jobs() -> None:
    _each(jobs.due(), jobs.take_over)


def check_deadlines() -> None:
    if not outages.is_cut_off():  # or each fight would get a post for every minute of it
        overdue = Fight.objects.filter(deadline__lt=now(), is_mirrored=False)
        _each(overdue, lifecycle.settle_if_overdue)
        _each(outages.fights_owed_time(), lifecycle.settle_if_overdue)
        _each(Fight.objects.filter(remind_at__lte=now()), tasks.remind)
    _each(Fight.objects.filter(referee_to_move=True), lifecycle.play_pending_referee_moves)
    _each_by_date(Punishment.objects.filter(is_over=False, ends_at__lt=now()), _end_punishment)
    _each_by_date(challenges.due_to_lapse(), challenges.lapse)
    _each_by_date(seasons.due(), seasons.award)
    _each_by_date(deleting.due_for_purging(), deleting.purge)
    _each_by_date(idempotency.outdated()[:KEYS_A_TICK], IdempotencyKey.delete)
    _each(post_images.due_for_purging(), PostImage.delete)


def _each_by_date(rows: QuerySet[Any], step: Callable[[Any], object]) -> None:
    if rows and outages.is_date_trusted():
        _each(rows, step)


def game_jobs() -> list[Callable[[], None]]:
    return [job for game in games.every() for job in game.jobs]


def _end_punishment(punishment: Punishment) -> None:
    with suppress(Refusal):  # another scheduler got there first
        player_rulings.end_punishment(punishment)


def _each(rows: Iterable[T], step: Callable[[T], object]) -> None:
    for row in in_turns(rows):
        with log_errors(row):
            step(row)


@contextmanager
def running(*more: Callable[[], None]) -> Iterator[None]:
    """Runs each job in its own thread, so that a slow service delays no other job."""
    stopped = threading.Event()
    with unless_busy():
        outages.beat()
    own = (outages.beat, check_deadlines, play_orders, finish_jobs, run_tournaments, keep_tidy)
    self_checks = [uptime_check.keep_checking] if settings.PUBLIC_URL else []
    for job in (*own, *SENDERS, *game_jobs(), *self_checks, *more):
        threading.Thread(target=_repeat, args=[job, stopped], daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _repeat(job: Callable[[], None], stopped: threading.Event) -> None:
    while not stopped.wait(SECONDS_BETWEEN_TICKS):
        try:
            close_old_connections()
            job()
        except Exception:  # the database may be restarting
            logger.exception("The scheduler missed a tick")
            connection.close()
