"""Shows what an act will do by doing it and rolling it back, so that the two cannot differ."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Facts = Callable[[], Mapping[str, object]]


@dataclass(frozen=True)
class Rehearsal:
    result: Any
    effects: list[tuple[str, object, object]]  # what, as it is now, and as it will be
    stamp: str  # a confirmation sends it back, to prove that it saw these very effects


def rehearse(act: Callable[[], Any], facts: Facts, terms: object = None) -> Rehearsal:
    """The caller opens a transaction, and rolls it back unless the stamp has been confirmed.

    A fact whose name starts with _ is part of the stamp, but is not shown.
    """
    before = facts()
    result = act()
    after = facts()
    effects = [
        (name, before.get(name, "–"), after.get(name, "–"))
        for name in {**before, **after}
        if after.get(name) != before.get(name) and not name.startswith("_")
    ]
    stamp = hashlib.sha256(repr((terms, before, effects)).encode()).hexdigest()
    return Rehearsal(result, effects, stamp)
