"""A registry of the fields that players publish in, and the pages that show them.

The board and each game register their own. A test fails for an unregistered text field.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as default
from operator import attrgetter
from typing import Any

from django.db.models import Model, Q, QuerySet

from accounts.models import User
from board.models import Picture, Prose, Thread
from board.threads import rerender

UNNAMED, UNTITLED, REMOVED = "Unnamed {}", "Untitled {}", "(removed {})"

_places: dict[str, "Place"] = {}
_sources: dict[str, "Source"] = {}


@dataclass
class Place:
    """A model that has a page, from which its text can be reported."""

    model: type[Model]
    owner: Callable[[Any], User | None]
    threads: Callable[[Any], Q]  # filters for threads that may hold copies of its text
    thread: Callable[[Any], Thread | None] = lambda row: None  # where rulings on it are posted
    others: Callable[[Any], Iterable[User]] = lambda row: ()  # other interested players

    def __post_init__(self) -> None:
        _places[str(self.model._meta.model_name)] = self

    def concerns(self, row: Model) -> set[User]:
        return {*filter(None, [self.owner(row)]), *self.others(row)}


@dataclass
class Source:
    model: type[Any]
    field: str
    label: str
    # The placeholder, with {} for a number. Empty for text that the site never copies.
    stand_in: str = ""
    home: str = ""  # the attribute that leads to the row's Place, unless the row is one
    # Other pages that offer it for removal, with the lookup to each.
    offered_on: Mapping[type[Model], str] = default(default_factory=dict)
    only: Mapping[str, object] = default(default_factory=dict)

    def __post_init__(self) -> None:
        _sources[self.code] = self

    @property
    def code(self) -> str:
        """The identifier stored in `Removal.source`."""
        return f"{self.model._meta.model_name}.{self.field}"

    def home_of(self, row: Any) -> Model:
        home: Model = attrgetter(self.home)(row) if self.home else row
        return home

    def rows(self) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model._default_manager.filter(**self.only)
        return rows

    def read(self, row: Any) -> str:
        return str(getattr(row, self.field))

    def show(self, row: Any) -> str:
        return self.read(row)

    def write(self, row: Any, text: str) -> None:
        setattr(row, self.field, text)
        row.save(update_fields=[self.field])


class Name(Source):
    """A name. A removed name cannot be reused, and a moderator can supply a new one."""

    def check(self, row: Any, name: str) -> None:
        """Raise a Refusal if the row cannot have this name."""
        raise NotImplementedError


class ProseSource(Source):
    def read(self, row: Any) -> str:
        return str(row.as_written)

    def write(self, row: Prose, text: str) -> None:
        rerender.rerender_row(row, text)


class Image(Source):
    """A picture, read as base64 so that a Removal can keep it after its URL stops working."""

    def read(self, row: Any) -> str:
        picture: Picture | None = getattr(row, self.field)
        return b64encode(picture.data).decode() if picture else ""

    def show(self, row: Any) -> str:
        return "a picture" if getattr(row, f"{self.field}_id") else ""

    def write(self, row: Any, text: str) -> None:
        self.put(row, b64decode(text))
        row.save(update_fields=[self.field])

    def put(self, row: Any, data: bytes) -> None:
        raise NotImplementedError


def places() -> Mapping[str, Place]:
    return _places


def place_of(row: Model) -> Place:
    return _places[str(row._meta.model_name)]


def every() -> Mapping[str, Source]:
    return _sources


def published_on(page: Model) -> Iterator[tuple[Source, Any]]:
    for source in _sources.values():
        model: Any = source.model
        if source.home:
            model = model._meta.get_field(source.home).related_model
        home = {model: source.home or "pk"}
        if way := (home | dict(source.offered_on)).get(type(page)):
            rows = source.rows().filter(**{way: page.pk}).distinct().order_by("pk")
            yield from ((source, row) for row in rows if source.show(row))
