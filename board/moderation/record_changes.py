"""Records what each ruling changed, by comparing snapshots from before and after it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Model

from board.models import Ruling
from board.moderation import snapshots
from board.moderation.snapshots import Change, Root
from board.records import Json

Values = dict[tuple[str, int], Json]


@dataclass
class _Recording:
    roots: list[Root] = field(default_factory=list)
    before: Values = field(default_factory=dict)
    rulings: list[Ruling] = field(default_factory=list)


_current: ContextVar[_Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recorded(*rows: Model | Root, aspect: str = "") -> Iterator[None]:
    """Store the changes to these rows with any ruling that is published inside the block.

    List a thread before a sheet. Put this outside any block that saves on exit. A nested call adds
    its rows to the outer recording.
    """
    recording = (outer := _current.get()) or _Recording()
    roots = [row if isinstance(row, Root) else Root.of(row, aspect) for row in rows]
    with transaction.atomic():
        token = _current.set(recording)
        try:
            roots = [root for root in roots if root not in recording.roots]
            recording.roots += roots
            recording.before = _read(roots) | recording.before
            yield
            if outer is None and recording.rulings:
                _store(recording)
        finally:
            _current.reset(token)  # before the commit, which may start another recording


@contextmanager
def watching(roots: Sequence[Root]) -> Iterator[list[Change]]:
    """Record changes that belong to no ruling. The yielded list is filled when the block ends."""
    before, changes = _read(roots), list[Change]()
    yield changes
    changes += _differences(before, _read(roots))


def created(row: Model, aspect: str = "") -> None:
    if recording := _current.get():
        recording.roots.append(Root.of(row, aspect))


def published(ruling: Ruling) -> None:
    if (recording := _current.get()) and ruling not in recording.rulings:
        recording.rulings.append(ruling)


def roots_of(ruling: Ruling) -> list[Root]:
    return [Root(*each) for each in ruling.reversal.get("roots", ())]


def changes_of(ruling: Ruling) -> list[Change]:
    return [Change(*each) for each in ruling.reversal.get("changes", ())]


def _read(roots: Iterable[Root]) -> Values:
    return {
        (snapshot.code, row.pk): snapshot.read(row) for snapshot, row in snapshots.watched(roots)
    }


def _differences(before: Values, after: Values) -> list[Change]:
    keys = (key for key in before | after if before.get(key) != after.get(key))
    return [Change(*key, before.get(key), after.get(key)) for key in keys]


def _store(recording: _Recording) -> None:
    """Save the changes. An overturn unwinds first, so other rows are read after a trial unwind."""
    changes = _differences(recording.before, _read(recording.roots))
    if first := [change for change in changes if change.snapshot.comes_first]:
        with transaction.atomic():
            for change in first:
                change.snapshot.unwind(change)
            unwound = _differences(recording.before, _read(recording.roots))
            transaction.set_rollback(True)
        changes = first + [change for change in unwound if not change.snapshot.comes_first]
    for ruling in recording.rulings:
        ruling.reversal |= {
            "roots": roots_of(ruling) + recording.roots,
            "changes": changes_of(ruling) + changes,
        }
        ruling.save(update_fields=["reversal"])
