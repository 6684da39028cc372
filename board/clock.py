"""Settles what is overdue, whether or not anyone looks. Two clocks at once do no harm."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import close_old_connections

from board import games
from board.models import Match, Punishment
from board.referee import Refusal
from board.services import log, punishments
from board.time import now

SECONDS_BETWEEN_TICKS = 2

logger = logging.getLogger(__name__)


def tick() -> None:
    for match in Match.objects.filter(deadline__lt=now()).only("game"):
        try:
            settle(match)
        except Exception:  # one bad row must not hold up the others
            logger.exception("Could not settle fight %s", match.pk)
    for punishment in Punishment.objects.filter(is_over=False, ends_at__lt=now()):
        with suppress(Refusal):  # another clock got there first
            punishments.end(punishment)


def settle(match: Match) -> None:
    game = games.get(match.game)
    with log.locked(game.model, match.pk) as current:
        if current.is_overdue:
            game.settle(current)


@contextmanager
def running() -> Iterator[None]:
    stopped = threading.Event()
    threading.Thread(target=_keep_ticking, args=[stopped], name="clock", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _keep_ticking(stopped: threading.Event) -> None:
    while not stopped.wait(SECONDS_BETWEEN_TICKS):
        try:
            close_old_connections()
            tick()
        except Exception:  # the database may be restarting
            logger.exception("The clock missed a tick")
