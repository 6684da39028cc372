"""The parts of the site that a ruling can change, and how each is put back.

A ruling keeps each part as it was and as it left it. Overturning goes by the difference, so
whatever players have done since is kept.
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
    """A row that a ruling acts on. The parts that lie under it are watched."""

    label: str
    pk: int
    aspect: str = ""

    @classmethod
    def of(cls, row: Model, aspect: str = "") -> "Root":
        return cls(row._meta.label_lower, row.pk, aspect)


class Change(NamedTuple):
    """A side is None if the row did not exist."""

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
    made_at: datetime  # of what is being put back
    fight_id: int | None = None  # if it returns a fight to another position
    notes: list[str] = field(default_factory=list)  # what cannot go back, and why

    cause: str = "A ruling was overturned"  # for a ledger
    by: str = "a ruling"


class Snapshot(Generic[R]):
    """A subclass that has a `code` is watched. Rulings store the code, so it never changes."""

    code: ClassVar[str]
    model: type[R]
    under: ClassVar[Mapping[type[Model], str]]  # the way from this part to each kind of root
    aspect: ClassVar[str] = ""
    only: ClassVar[Mapping[str, object]] = {}  # any other row counts as not existing
    fields: ClassVar[tuple[str, ...]] = ()
    comes_first: ClassVar[bool] = False  # to be locked and unwound, and so is put back last

    def __init_subclass__(cls) -> None:
        if "code" in vars(cls):
            _every[cls.code] = cls()

    def find(self, **lookup: object) -> QuerySet[R]:
        every = self.model._base_manager
        return every.filter(pk__in=every.filter(**lookup, **self.only).values("pk")).order_by("pk")

    def rows(self, **lookup: object) -> QuerySet[R]:
        """Locked, so that nobody else's change is taken for the ruling's."""
        return self.find(**lookup).select_for_update(no_key=True)

    def read(self, row: R) -> Json:
        values = {name: getattr(row, name) for name in self.fields}
        return dict(json.loads(json.dumps(values, default=str)))

    def describe(self, row: R) -> Mapping[str, object]:
        """For a preview."""
        return {}

    def unwind(self, change: Change, overturn: Overturn | None = None) -> None:
        """Take back what follows from this part, before any is put back."""

    def is_back(self, change: Change) -> bool:
        row = self.rows(pk=change.pk).first()
        if not (row and change.was and change.left):
            return bool(row) == bool(change.was)
        return all(self.read(row)[name] == change.was[name] for name in change.fields)

    def put_back(self, change: Change, overturn: Overturn) -> None:
        """Raises a Refusal, which says what to do instead, if nothing may go back."""
        row = self.rows(pk=change.pk).first()
        if row and change.was is None:
            self.remove(row, overturn)
        elif row is None and change.left is None:
            self.bring_back(change, overturn)
        elif row and change.left:
            self.revert(row, change, overturn)

    def revert(self, row: R, change: Change, overturn: Overturn) -> None:
        now = self.read(row)
        if any(now[name] not in (change.was[name], change.left[name]) for name in change.fields):
            overturn.notes.append(f"“{row}” has changed again since, and stays as it now is.")
        elif due := {
            name: change.was[name] for name in change.fields if now[name] != change.was[name]
        }:
            self.write(row, self.as_python(due), overturn)

    def write(self, row: R, values: dict[str, Any], overturn: Overturn) -> None:
        self.model._base_manager.filter(pk=row.pk).update(**values)

    def remove(self, row: R, overturn: Overturn) -> None:
        """The ruling made this row. A part that is only some of its fields leaves it be."""

    def bring_back(self, change: Change, overturn: Overturn) -> None:
        """The ruling deleted this row."""

    def as_python(self, values: Json) -> dict[str, Any]:
        columns = {each.attname: each for each in self.model._meta.concrete_fields}
        return {name: columns[name].to_python(value) for name, value in values.items()}


class WholeRow(Snapshot[R]):
    """Its `fields` are all that it takes to make the row again."""

    def remove(self, row: R, overturn: Overturn) -> None:
        row.delete()

    def bring_back(self, change: Change, overturn: Overturn) -> None:
        self.model._base_manager.create(pk=change.pk, **self.as_python(change.was))


_every: dict[str, Snapshot[Any]] = {}


def watched(roots: Iterable[Root]) -> Iterator[tuple[Snapshot[Any], Model]]:
    return (
        (snapshot, row) for snapshot, lookup in _under(roots) for row in snapshot.rows(**lookup)
    )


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
    """Takes no lock, so a page that only reads may ask."""
    rows = (
        (snapshot, row) for snapshot, lookup in _under(roots) for row in snapshot.find(**lookup)
    )
    return {name: fact for snapshot, row in rows for name, fact in snapshot.describe(row).items()}


def put_back(changes: Sequence[Change], overturn: Overturn) -> list[str]:
    """Returns notes on what could not go back."""
    for change in changes:
        change.snapshot.unwind(change, overturn)
    for change in sorted(
        changes, key=lambda each: (each.snapshot.comes_first, each.was is not None)
    ):
        change.snapshot.put_back(change, overturn)
    return overturn.notes
