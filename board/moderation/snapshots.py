"""Snapshots: the fields that a ruling can change, and how to revert each.

A ruling stores each snapshot's values from before and after it. An overturn applies the difference,
which preserves whatever players have done since.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.apps import apps
from django.db.models import Model, QuerySet

from board.records import Json

R = TypeVar("R", bound=Model)


class Root(NamedTuple):
    """A row that a ruling acts on. Snapshots are taken of it and of its related rows."""

    label: str
    pk: int
    aspect: str = ""

    @classmethod
    def of(cls, row: Model, aspect: str = "") -> "Root":
        return cls(row._meta.label_lower, row.pk, aspect)


class Change(NamedTuple):
    """A row's values before (`was`) and after (`left`). Either is None if the row did not exist."""

    code: str
    pk: int
    was: Any
    left: Any

    @property
    def snapshot(self) -> "Snapshot[Any]":
        return _every[self.code]

    @property
    def fields(self) -> list[str]:
        return [name for name in self.was if self.was[name] != self.left[name]]


@dataclass
class Overturn:
    made_at: datetime  # when the reverted change was made
    fight_id: int | None = None  # set if a fight is returned to another position
    notes: list[str] = field(default_factory=list)  # what could not be reverted, and why

    cause: str = "A ruling was overturned"  # the reason written in a ledger
    by: str = "a ruling"


class Snapshot(Generic[R]):
    """Setting `code` registers a subclass. Rulings store the code, so it must never change."""

    code: ClassVar[str]
    model: type[R]
    under: ClassVar[Mapping[type[Model], str]]  # the lookup from `model` to each kind of root
    aspect: ClassVar[str] = ""
    only: ClassVar[Mapping[str, object]] = {}  # rows that do not match are treated as absent
    fields: ClassVar[tuple[str, ...]] = ()
    comes_first: ClassVar[bool] = False  # locked and unwound first, and reverted last

    def __init_subclass__(cls) -> None:
        if "code" in vars(cls):
            _every[cls.code] = cls()

    def find(self, **lookup: object) -> QuerySet[R]:
        every = self.model._base_manager
        return every.filter(pk__in=every.filter(**lookup, **self.only).values("pk")).order_by("pk")

    def rows(self, **lookup: object) -> QuerySet[R]:
        """Return the rows locked, so that a concurrent change is not recorded as the ruling's."""
        return self.find(**lookup).select_for_update(no_key=True)

    def read(self, row: R) -> Json:
        values = {name: getattr(row, name) for name in self.fields}
        return dict(json.loads(json.dumps(values, default=str)))

    def describe(self, row: R) -> Mapping[str, object]:
        """Return labelled values for a preview."""
        return {}

    def unwind(self, change: Change, overturn: Overturn | None = None) -> None:
        """Reverse the consequences of this change, before any snapshot is reverted."""

    def is_back(self, change: Change) -> bool:
        row = self.rows(pk=change.pk).first()
        if not (row and change.was and change.left):
            return bool(row) == bool(change.was)
        return all(self.read(row)[name] == change.was[name] for name in change.fields)

    def put_back(self, change: Change, overturn: Overturn) -> None:
        """Revert the change, or raise a Refusal that says what to do instead."""
        row = self.rows(pk=change.pk).first()
        if row and change.was is None:
            self.remove(row, overturn)
        elif row is None and change.left is None:
            self.recreate(change, overturn)
        elif row and change.left:
            self.revert(row, change, overturn)

    def revert(self, row: R, change: Change, overturn: Overturn) -> None:
        now = self.read(row)
        if any(now[name] not in (change.was[name], change.left[name]) for name in change.fields):
            overturn.notes.append(f"“{row}” has changed again since, and stays as it now is.")
        elif due := {it: change.was[it] for it in change.fields if now[it] != change.was[it]}:
            self.write(row, self.as_python(due), overturn)

    def write(self, row: R, values: dict[str, Any], overturn: Overturn) -> None:
        self.model._base_manager.filter(pk=row.pk).update(**values)

    def remove(self, row: R, overturn: Overturn) -> None:
        """Revert the creation of this row. By default the row is kept."""

    def recreate(self, change: Change, overturn: Overturn) -> None:
        """Revert the deletion of this row."""

    def as_python(self, values: Json) -> dict[str, Any]:
        columns = {each.attname: each for each in self.model._meta.concrete_fields}
        return {name: columns[name].to_python(value) for name, value in values.items()}


class WholeRow(Snapshot[R]):
    """A snapshot whose `fields` are enough to recreate the row."""

    def remove(self, row: R, overturn: Overturn) -> None:
        row.delete()

    def recreate(self, change: Change, overturn: Overturn) -> None:
        self.model._base_manager.create(pk=change.pk, **self.as_python(change.was))


_every: dict[str, Snapshot[Any]] = {}


def watched(roots: Iterable[Root]) -> Iterator[tuple[Snapshot[Any], Model]]:
    for snapshot, lookup in _under(roots):
        yield from ((snapshot, row) for row in snapshot.rows(**lookup))


def _under(roots: Iterable[Root]) -> Iterator[tuple[Snapshot[Any], dict[str, list[int]]]]:
    ids: dict[tuple[type[Model], str], list[int]] = {}
    for root in roots:
        ids.setdefault((apps.get_model(root.label), root.aspect), []).append(root.pk)
    for snapshot in sorted(_every.values(), key=lambda snapshot: not snapshot.comes_first):
        for (model, aspect), some in ids.items():
            for kind, way in snapshot.under.items():
                if issubclass(model, kind) and snapshot.aspect == aspect:
                    yield snapshot, {f"{way}__in": some}


def facts(roots: Iterable[Root]) -> dict[str, object]:
    """Describe the rows for a preview, without locking them."""
    rows = ((it, row) for it, lookup in _under(roots) for row in it.find(**lookup))
    return {name: fact for snapshot, row in rows for name, fact in snapshot.describe(row).items()}


def put_back(changes: Sequence[Change], overturn: Overturn) -> list[str]:
    """Revert the changes, and return notes on any that could not be reverted."""
    for change in changes:
        change.snapshot.unwind(change, overturn)
    for change in sorted(changes, key=lambda it: (it.snapshot.comes_first, it.was is not None)):
        change.snapshot.put_back(change, overturn)
    return overturn.notes
