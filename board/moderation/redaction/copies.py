"""The columns into which the site copies players' text, and replacing text in all of them.

Each placeholder is unique, so replacing it with the original restores every copy, including those
made since.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import JSONField, Model, Q

from board.models import Post, Seat
from board.moderation.redaction import sources
from board.threads import rerender

# Keys in stored JSON that hold a whole name, and keys that hold sentences. Others hold codes.
NAME_KEYS = {
    *("name", "by", "actor", "target", "more_targets", "guarding", "turn", "may_act"),
    *("rotation_order", "reaction", "move", "using", "requires", "fresh_states", "used_up"),
    *("uses_up", "state_name"),
}
SENTENCE_KEYS = {
    *("headline", "lead", "lines", "verdict", "summary", "title", "circumstance", "text"),
    *("subject", "body", "content", "description"),
}

QUOTED_POST_ID = r"(?<=;)[0-9]+]"

_copies: list["Copies"] = []


@dataclass
class Copies:
    model: type[Model]
    fields: tuple[str, ...]
    thread: str = ""  # the lookup to the row's thread. If empty, every row is searched
    then: Callable[[Any], object] | None = None  # called with each changed row
    # Called once with all the changed ids.
    then_at_once: Callable[[list[int]], object] | None = None
    only: Mapping[str, object] = field(default_factory=dict)
    # Limits typed words, which may be common ones, to rows related to the page being redacted.
    near: Callable[[Any, Collection[int]], Q] | None = None
    naming_players: tuple[str, ...] = ()  # the fields in which the site writes players' names

    def __post_init__(self) -> None:
        _copies.append(self)


class Swap:
    """Replaces whole words, case-sensitively, except inside the longer names in `spared`."""

    def __init__(self, old: str, new: str, spared: Iterable[str] = ()) -> None:
        self.old, self.new = old, new
        choices = sorted({old, *spared}, key=len, reverse=True)
        either = "|".join(map(re.escape, choices))
        self._pattern = re.compile(rf"(?<!\w)(?!{QUOTED_POST_ID})(?:{either})(?!\w)")

    def in_text(self, text: str) -> str:
        return self._pattern.sub(lambda it: self.new if it[0] == self.old else it[0], text)

    def in_name(self, name: str) -> str:
        return self.new if name == self.old else name

    def in_value(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: self.in_value(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.in_value(each, key) for each in value]
        if isinstance(value, str) and key in NAME_KEYS:
            return self.in_name(value)
        return self.in_text(value) if isinstance(value, str) and key in SENTENCE_KEYS else value

    def in_column(self, row: Model, name: str) -> Any:
        is_json = isinstance(row._meta.get_field(name), JSONField)
        key = name if name in ("name", "lines") else "" if is_json else "text"
        return self.in_value(getattr(row, name), key)

    def changes_in(self, row: Model, fields: Iterable[str]) -> dict[str, object]:
        values = {name: self.in_column(row, name) for name in fields}
        return {name: value for name, value in values.items() if value != getattr(row, name)}


def every() -> list[Copies]:
    return _copies


Changed = list[tuple[Copies, int]]


def swap(
    old: str, new: str, threads: Collection[int], *, sparing: bool, near: Model | None = None
) -> Changed:
    """Replace text in every copy. The caller locks the threads, and then calls `follow_up`."""
    swapper, changed = Swap(old, new, longer_names(old, threads) if sparing else ()), []
    for copies in _copies:
        rows = copies.model._base_manager.filter(may_hold(old, copies.fields), **copies.only)
        if copies.thread:
            rows = rows.filter(**{f"{copies.thread}__in": threads})
        if near and copies.near:
            rows = rows.filter(copies.near(near, threads))
        due = {}
        for row in rows.only(*copies.fields).iterator(chunk_size=100):
            if values := swapper.changes_in(row, copies.fields):
                due[row.pk] = values
        for pk, values in due.items():
            copies.model._base_manager.filter(pk=pk).update(**values)
        changed += [(copies, pk) for pk in due]
    quoted = Post.objects.filter(thread__in=threads)
    rerender.rewrite_quotations_of(quoted, old, lambda it: swapper.in_text(str(it)))
    return changed


def follow_up(changed: Changed) -> None:
    for copies in _copies:
        if copies.then_at_once and (keys := [pk for each, pk in changed if each is copies]):
            copies.then_at_once(keys)
    for copies, pk in changed:
        if copies.then:
            copies.then(copies.model._base_manager.get(pk=pk))


def longer_names(words: str, threads: Collection[int]) -> list[str]:
    holds = Swap(words, "")
    found = {name for name in _names(words, threads) if name != words}
    return sorted(name for name in found if holds.in_text(name) != name)


def _names(words: str, threads: Collection[int]) -> Iterator[str]:
    seats = Seat.objects.filter(fight__in=threads, name__contains=words)
    yield from seats.values_list("name", flat=True)
    for source in sources.every().values():
        if isinstance(source, sources.Name):
            rows = source.rows().filter(**{f"{source.field}__contains": words})
            yield from rows.values_list(source.field, flat=True)


def may_hold(words: str, fields: Iterable[str]) -> Q:
    """Prefilter by the longest ASCII run of `words`, since databases escape JSON differently."""
    run = max(re.findall("[A-Za-z0-9 ]+", words), key=len, default="")
    return reduce(or_, (Q(**{f"{name}__icontains": run}) for name in fields))
