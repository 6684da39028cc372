"""Detects look-alike names. Players, characters and nations all use these checks."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from confusable_homoglyphs.confusables import confusables_data

from accounts import site_settings

OFFICIAL = (
    *("Referee", "Narrator", "Governor", "Officer", "Moderator", "Admin", "Administrator"),
    *("Straw Sailor", "Straw Kingdom"),
)
STAND_IN = re.compile(r"(unnamed|untitled)[ _-]\d+|\(removed \d+\)", re.IGNORECASE)
INVISIBLE_CATEGORIES = (
    "Cc",
    "Cf",
    "M",
    "Z",
)  # controls, joiners, marks with no letter under them, and spaces
# Unicode files these as letters or symbols, but they show nothing.
BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
# Variation selectors and the grapheme joiner: marks that leave their letter as it was.
INVISIBLE_MARKS = ("VARIATION SELECTOR", "GRAPHEME JOINER", "INHERENT A")
JOINERS = "\u200c\u200d"  # Persian and the Indic scripts are spelt with these, between letters
STRAY_JOINER = re.compile(f"(?<![\u0600-\u109f])[{JOINERS}]|[{JOINERS}](?![\u0600-\u109f])")


def folded(name: str) -> str:
    """The name with its case folded in Python, since databases fold non-ASCII differently."""
    return unicodedata.normalize("NFKC", name).casefold()


def is_visible(text: str) -> bool:
    return any(
        not unicodedata.category(c).startswith(INVISIBLE_CATEGORIES) and c not in BLANKS
        for c in text
    )


def why_not(name: str, taken: Iterable[str] = (), *, may_be_official: bool = False) -> str | None:
    """The reason to refuse a new name, or None if it is acceptable."""
    if not is_visible(name):
        return "That name has nothing in it that can be seen."
    if STAND_IN.fullmatch(name):
        return "That name is kept for names that have been removed. Pick another."
    for title in () if may_be_official else (*OFFICIAL, site_settings.current().name):
        if _alike(name, title) or _alike(name, f"The {title}"):
            return f"That name could be taken for the site’s own “{title}”. Pick another."
    its_shapes, its_folded = shapes(name), folded(name)
    for other in taken:
        if folded(other) == its_folded:
            return f"The name {other} already exists. Pick another."
        if its_shapes & shapes(other, is_taken=True):
            return f"That name looks too much like {other}, which is taken. Pick another."
    return None


def shapes(name: str, *, is_taken: bool = False) -> set[tuple[int, str]]:
    """Keys for comparing names. A new name looks like a taken one if they share a key.

    Case is folded both before and after look-alike letters are replaced, so both "ian" and "lan"
    look like "Ian".
    """
    texts = folded(name), _shape(name).casefold(), name.upper() if is_taken else name
    return set(enumerate(map(_shape, texts)))


def _alike(name: str, other: str) -> bool:
    return not shapes(name).isdisjoint(shapes(other, is_taken=True))


@lru_cache(maxsize=64)  # most names have one spelling for all three keys
def _shape(text: str) -> str:
    return " ".join("".join(map(_prototype, unicodedata.normalize("NFKD", text))).split())


@cache
def _prototype(letter: str) -> str:
    """The letter that represents all those that look like this one in Unicode's list."""
    if letter.isspace() or letter in "._-":
        return " "
    is_invisible = any(mark in unicodedata.name(letter, "") for mark in INVISIBLE_MARKS)
    if is_invisible or letter in BLANKS or unicodedata.category(letter) in ("Cc", "Cf"):
        return ""
    # The library wraps each right-to-left letter in left-to-right marks.
    twins = confusables_data.get(letter) or confusables_data.get(f"\u200e{letter}\u200e") or []
    if len(twins) != 1:
        return letter  # it has no twin, or is itself the prototype of several
    twin: str = twins[0]["c"].strip("\u200e")
    is_a_pair = len(confusables_data.get(twins[0]["c"], ())) == 1
    return unicodedata.normalize("NFKD", min(letter, twin) if is_a_pair else twin)
