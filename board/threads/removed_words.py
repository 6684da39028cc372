"""Cutting from a quotation the words that its post once had, and has no longer.

Words are compared three in a row. So the quoter's own words inside the quotation stay, and a
removed word goes even if the post has it somewhere else. A corrected spelling removes nothing.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from board.markup import POST, quotations
from board.search import terms

CUT = "[…]"
RUN_OF_CUTS = re.compile(r"\[…](?>(?:[^\w\[\]\n]*+\[…])+)")
BREAK = re.compile(r"([\n…]|\.\.\.)")
IN_A_ROW = 3
LETTERS_IN_A_TYPO = range(3, 30)


def words_of(text: str) -> list[str]:
    return [word.casefold() for word in terms.WORD.findall(text)]


class RemovedWords:
    def __init__(self, earlier_versions: Iterable[str], current: str) -> None:
        # A run of words, and the place in it of one that has been removed.
        self._removed: set[tuple[tuple[str, ...], int]] = set()
        now = _own_words(current)
        for was in map(_own_words, earlier_versions):
            for at in _places_removed(was, now):
                for size in range(1, IN_A_ROW + 1):
                    self._removed.update(_runs_around(was, at, size))

    def cut_from(self, body: str) -> str:
        parts, in_a_picture = [], False
        for token in POST.tokens(body):
            text = "".join(map(self._cut, BREAK.split(token.text)))
            is_option_cut = token.name != "quote" and self._cut(token.option) != token.option
            if token.name == "img" and token.is_end and in_a_picture:
                parts.append(text)
            elif token.name == "img" and not token.is_end and (is_option_cut or text != token.text):
                parts.append(CUT)
            else:
                parts += [f"[{token.name}]" if is_option_cut else token.raw, text]
            in_a_picture = token.name == "img" and not token.is_end and parts[-1] == CUT
        return RUN_OF_CUTS.sub(CUT, "".join(parts))

    def _cut(self, text: str) -> str:
        words = words_of(text)
        size = min(len(words), IN_A_ROW)
        are_kept = (
            self._removed.isdisjoint(_runs_around(words, at, size)) for at in range(len(words))
        )
        return terms.WORD.sub(lambda word: word[0] if next(are_kept) else CUT, text)


def _own_words(text: str) -> list[str]:
    """The words of the text, less its quotations of other posts."""
    return words_of(quotations.replace(text, lambda inner: " " if inner.source else None))


def _places_removed(was: list[str], now: list[str]) -> Iterator[int]:
    edge = [""] * (IN_A_ROW - 1)
    before, after = [*edge, *was, *edge], [*edge, *now, *edge]
    runs_now = {tuple(after[at : at + IN_A_ROW]) for at in range(len(after))}
    new_spellings = {each for word in Counter(now) - Counter(was) for each in _near_spellings(word)}
    fewer = Counter(was) - Counter(now)
    gone = {word for word in fewer if new_spellings.isdisjoint(_near_spellings(word))}

    def is_moved_or_gone(at: int) -> bool:
        runs = _runs_around(before, at + len(edge), IN_A_ROW)
        return not any(run in runs_now for run, _ in runs)

    for has_changed, group in groupby(range(len(was)), is_moved_or_gone):
        places = list(group)
        if has_changed and any(was[at] in gone for at in places):
            yield from places


def _near_spellings(word: str) -> set[str]:
    """Two words have one of these in common if a letter was added, dropped, changed or swapped."""
    if not (word.isalpha() and len(word) in LETTERS_IN_A_TYPO):
        return set()
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _runs_around(words: Sequence[str], at: int, size: int) -> list[tuple[tuple[str, ...], int]]:
    starts = range(max(at - size + 1, 0), min(at, len(words) - size) + 1)
    return [(tuple(words[start : start + size]), at - start) for start in starts]
