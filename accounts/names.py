"""Which names pass for one another. Players, characters and nations are all held to this."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from confusable_homoglyphs.confusables import confusables_data
from django.conf import settings

OFFICIAL = (
    *("Referee", "Narrator", "Governor", "Officer", "Moderator", "Admin", "Administrator"),
    *("Straw Sailor", "Straw Kingdom"),
)
STAND_IN = re.compile(r"(unnamed|untitled)[ _-]\d+|\(removed \d+\)", re.IGNORECASE)
INKLESS = ("Cc", "Cf", "M", "Z")  # controls, joiners, marks with no letter under them, and spaces
# Unicode files these as letters or symbols, but they show nothing.
BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
# Variation selectors and the grapheme joiner: marks that leave their letter as it was.
SILENT_MARKS = ("VARIATION SELECTOR", "GRAPHEME JOINER", "INHERENT A")


def folded(name: str) -> str:
    """The same in any letter case of any script, which no database's own folding promises."""
    return unicodedata.normalize("NFKC", name).casefold()


def is_visible(text: str) -> bool:
    return any(not unicodedata.category(c).startswith(INKLESS) and c not in BLANKS for c in text)


def why_not(name: str, taken: Iterable[str] = (), *, may_be_official: bool = False) -> str | None:
    """Why a new name cannot stand beside the taken ones, if it cannot."""
    if not is_visible(name):
        return "That name has nothing in it that can be seen."
    if STAND_IN.fullmatch(name):
        return "That name is kept for names that have been removed. Pick another."
    for title in () if may_be_official else (*OFFICIAL, settings.SITE_NAME):
        if _alike(name, title) or _alike(name, f"The {title}"):
            return f"That name could be taken for the site’s own “{title}”. Pick another."
    for other in taken:
        if folded(other) == folded(name):
            return f"The name {other} already exists. Pick another."
        if _alike(name, other):
            return f"That name looks too much like {other}, which is taken. Pick another."
    return None


def shapes(name: str, *, is_taken: bool = False) -> set[tuple[int, str]]:
    """A new name passes for a taken one if they have any of these in common.

    Case is set aside both before and after shape, so both "ian" and "lan" pass for "Ian".
    """
    texts = folded(name), _shape(name).casefold(), name.upper() if is_taken else name
    return set(enumerate(map(_shape, texts)))


def _alike(name: str, other: str) -> bool:
    return not shapes(name).isdisjoint(shapes(other, is_taken=True))


@lru_cache(maxsize=64)  # the new name is held against each taken one
def _shape(text: str) -> str:
    return " ".join("".join(map(_prototype, unicodedata.normalize("NFKD", text))).split())


@cache
def _prototype(letter: str) -> str:
    """The one that stands for all the letters that look like this one, after Unicode's list."""
    if letter.isspace() or letter in "._-":
        return " "
    is_silent = any(mark in unicodedata.name(letter, "") for mark in SILENT_MARKS)
    if is_silent or letter in BLANKS or unicodedata.category(letter) in ("Cc", "Cf"):
        return ""
    # The library wraps each right-to-left letter in left-to-right marks.
    twins = confusables_data.get(letter) or confusables_data.get(f"\u200e{letter}\u200e") or []
    if len(twins) != 1:
        return letter  # it has no twin, or is itself the prototype of several
    twin: str = twins[0]["c"].strip("\u200e")
    is_a_pair = len(confusables_data.get(twins[0]["c"], ())) == 1
    return unicodedata.normalize("NFKD", min(letter, twin) if is_a_pair else twin)
