import logging
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)


@contextmanager
def log_errors(subject: object) -> Iterator[None]:
    """Logs and suppresses an exception, so that one bad row does not stop a loop."""
    try:
        yield
    except Exception:
        logger.exception("Could not deal with %r", subject)
