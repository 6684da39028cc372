"""The part of a text that a search matched, with the match marked."""

import unicodedata

from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from board.search import terms
from board.search.terms import Phrase

BEFORE, LENGTH = 70, 240  # characters


def marked(text: str, phrases: list[Phrase]) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    spans = _matches(text, phrases)
    start = max(spans[0][0] - BEFORE, 0) if spans and spans[0][1] > LENGTH - BEFORE else 0
    if start:  # not in the middle of a word
        start = max(start, text.find(" ", start, spans[0][0]) + 1)
    end, done, parts = start + LENGTH, start, ["…" if start else ""]
    for first, last in spans:
        if done <= first < end:
            parts.append(format_html("{}<mark>{}</mark>", text[done:first], text[first:last]))
            done = last
    return mark_safe("".join([*parts, escape(text[done:end]), "…" if end < len(text) else ""]))


def _matches(text: str, phrases: list[Phrase]) -> list[tuple[int, int]]:
    words = list(terms.WORD.finditer(text))
    stems, firsts = terms.stems([word[0] for word in words]), {phrase[0] for phrase in phrases}
    return [
        (words[at].start(), words[at + len(phrase) - 1].end())
        for at, stem in enumerate(stems)
        if stem in firsts
        for phrase in sorted(phrases, key=len, reverse=True)
        if stems[at : at + len(phrase)] == phrase
    ]
