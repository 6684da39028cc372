"""Jobs that are stored in a transaction and run after its commit, even if the process dies.

The process that stored a job runs it straight after the commit. The scheduler runs any that remain.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet

from board.errors import log_errors
from board.locks import SECONDS_ASIDE, in_turns
from board.models import Heartbeat, Job
from board.time import now

TAKEN_OVER_AFTER = timedelta(seconds=5)
TRIED_AGAIN_AFTER = timedelta(minutes=1)

F = TypeVar("F", bound=Callable[..., None])

_functions: dict[str, Callable[..., None]] = {}
_repeatable: set[str] = set()


def register(name: str, *, is_repeatable: bool = False) -> Callable[[F], F]:
    """Registers a job. Its name and JSON arguments are stored, so they must not be renamed.

    A job runs in the transaction that deletes its row, and so exactly once. A repeatable job opens
    its own transactions, and may run again.
    """

    def decorator(function: F) -> F:
        _functions[name] = function
        if is_repeatable:
            _repeatable.add(name)
        return function

    return decorator


def after_commit(name: str, **arguments: Any) -> None:
    job = Job.objects.create(name=name, arguments=arguments, due_at=now() + TAKEN_OVER_AFTER)
    transaction.on_commit(partial(_run_each, [job]))


def queue_batches(name: str, items: Sequence[Any], size: int, **arguments: Any) -> None:
    """Stores one job for every `size` items, so that no job holds a lock for long.

    The caller does not wait for them, unless the site runs with no scheduler.
    """
    if not items:
        return
    has_scheduler = Heartbeat.is_recent()
    due_at = now() if has_scheduler else now() + TAKEN_OVER_AFTER
    batches = Job.objects.bulk_create(
        Job(name=name, arguments={"items": items[at : at + size], **arguments}, due_at=due_at)
        for at in range(0, len(items), size)
    )
    if not has_scheduler:
        transaction.on_commit(partial(time.sleep, SECONDS_ASIDE))  # for writers who have waited
        transaction.on_commit(partial(_run_each, batches))


@contextmanager
def repeated_if_cut_short(name: str, **arguments: Any) -> Iterator[None]:
    """Stores a repeatable job for the length of the block, to be run if the block never ends."""
    job = Job.objects.create(name=name, arguments=arguments, due_at=now() + TRIED_AGAIN_AFTER)
    yield
    job.delete()


def due() -> QuerySet[Job]:
    return Job.objects.filter(due_at__lte=now()).order_by("pk")


def take_over(job: Job) -> None:
    """Runs an overdue job. It is rescheduled first, so that a failure does not block others."""
    if due().filter(pk=job.pk).update(due_at=now() + TRIED_AGAIN_AFTER):
        _run(job)


def _run_each(jobs: Sequence[Job]) -> None:
    for job in in_turns(jobs):
        with log_errors(job):
            _run(job)


def _run(job: Job) -> None:
    function, row = _functions[job.name], Job.objects.filter(pk=job.pk)
    if job.name in _repeatable:
        function(**job.arguments)
        row.delete()
        return
    with transaction.atomic():
        if row.delete()[0]:
            function(**job.arguments)
