"""Rulings on many rows, applied in small batches so that no lock is held for long."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.db import transaction

from board import jobs
from board.errors import log_errors
from board.models import Ruling
from board.moderation import record_changes
from board.moderation.snapshots import Root

AT_ONCE = 5
MARK = "instalments"  # a key in `Ruling.reversal`, so that an overturn is batched too

Step = Callable[..., Sequence[str]]  # takes the ruling and a root, and returns notes for the ruling
S = TypeVar("S", bound=Step)

_steps: dict[str, Step] = {}


def register(name: str) -> Callable[[S], S]:
    def decorator(step: S) -> S:
        _steps[name] = step
        return step

    return decorator


def carry_out(ruling: Ruling, roots: Sequence[Root], step: str, **terms: Any) -> None:
    """Apply the first batch in the caller's transaction and queue the rest. A preview runs one."""
    _batch(ruling, roots[:AT_ONCE], step, terms)
    jobs.queue_batches("batch", roots[AT_ONCE:], AT_ONCE, ruling=ruling.pk, step=step, terms=terms)


def are_used_by(ruling: Ruling) -> bool:
    return MARK in ruling.reversal


@jobs.register("batch")
def _later_batch(items: Sequence[Any], ruling: int, step: str, terms: dict[str, Any]) -> None:
    _batch(Ruling.objects.get(pk=ruling), [Root(*each) for each in items], step, terms)


def _batch(ruling: Ruling, roots: Sequence[Root], step: str, terms: dict[str, Any]) -> None:
    with record_changes.recorded(*roots):
        ruling.refresh_from_db(from_queryset=Ruling.objects.select_for_update(no_key=True))
        if ruling.is_overturned:
            return
        record_changes.published(ruling)
        notes = ruling.notes.splitlines()
        for root in roots:
            with log_errors(root), transaction.atomic():
                notes += _steps[step](ruling, root, **terms)
        ruling.reversal[MARK], ruling.notes = True, "\n".join(notes)
        ruling.save(update_fields=["reversal", "notes"])
