import logging
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)


@contextmanager
def log_errors(subject: object) -> Iterator[None]:
    """For work on one row among many. Its fault is logged, and hurts no other."""
    try:
        yield
    except Exception:
        logger.exception("Could not deal with %r", subject)
