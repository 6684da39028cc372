"""Does what is due, whether or not anyone looks. Two tickers at once do no harm."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import close_old_connections, connection

from board.fights import lifecycle, standing_orders
from board.inbox import tasks
from board.models import Match, Punishment, Receipt
from board.moderation import on_players
from board.notices import outbox
from board.referee import Refusal
from board.time import now
from board.web import once

SECONDS_BETWEEN_TICKS = 1
RECEIPTS_A_TICK = 20

T = TypeVar("T")
logger = logging.getLogger(__name__)


def tick() -> None:
    _each(standing_orders.due(), standing_orders.carry_out)
    _each(Match.objects.filter(deadline__lt=now()), lifecycle.settle_if_overdue)
    _each(Match.objects.filter(remind_at__lte=now()), tasks.remind)
    _each(Punishment.objects.filter(is_over=False, ends_at__lt=now()), _end)
    _each(once.outdated()[:RECEIPTS_A_TICK], Receipt.delete)


def _end(punishment: Punishment) -> None:
    with suppress(Refusal):  # another ticker got there first
        on_players.end_punishment(punishment)


def _each(rows: Iterable[T], step: Callable[[T], object]) -> None:
    for row in rows:
        try:
            step(row)
        except Exception:  # one bad row must not hold up the others
            logger.exception("The ticker could not deal with %r", row)


@contextmanager
def running() -> Iterator[None]:
    """Sending has a thread of its own, so that a dead mail server delays no forfeit."""
    stopped = threading.Event()
    for job in (tick, outbox.send_due):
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
            logger.exception("The ticker missed a tick")
            connection.close()
