"""Does what is due, whether or not anyone looks. Two clocks at once do no harm."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import close_old_connections, connection

from board import games, once
from board.models import Match, Punishment, Receipt
from board.notices import events, outbox
from board.referee import Refusal
from board.services import log, orders, punishments
from board.time import now

SECONDS_BETWEEN_TICKS = 1
RECEIPTS_A_TICK = 20

T = TypeVar("T")
logger = logging.getLogger(__name__)


def tick() -> None:
    _each(orders.due(), orders.carry_out)
    _each(Match.objects.filter(deadline__lt=now()), settle)
    _each(Match.objects.filter(remind_at__lte=now()), events.remind)
    _each(Punishment.objects.filter(is_over=False, ends_at__lt=now()), _end)
    _each(once.outdated()[:RECEIPTS_A_TICK], Receipt.delete)


def settle(match: Match) -> None:
    game = games.get(match.game)
    with log.locked(game.model, match.pk) as current:
        if current.is_overdue:
            game.settle(current)


def _end(punishment: Punishment) -> None:
    with suppress(Refusal):  # another clock got there first
        punishments.end(punishment)


def _each(rows: Iterable[T], step: Callable[[T], object]) -> None:
    for row in rows:
        try:
            step(row)
        except Exception:  # one bad row must not hold up the others
            logger.exception("The clock could not deal with %r", row)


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
            logger.exception("The clock missed a tick")
            connection.close()
