"""Turns typed `*italics*` and `**bold**` into BBCode, so that stored text has only one mark-up."""

import re

from board.markup import links, quotations
from board.markup.tags import POST

TAGS = {"***": ("[b][i]", "[/i][/b]"), "**": ("[b]", "[/b]"), "*": ("[i]", "[/i]")}
# Stars count only at the edges of words, so 2*3*4 and 2 * 3 * 4 are left alone.
SPANS = {
    stars: re.compile(rf"(?<![^\W_])(?<!\*){mark}(?![\s*]){inside}(?<!\s){mark}(?![^\W_]|\*)")
    for stars, mark, inside in (
        ("***", r"\*{3}", r"[^*\n]++"),
        ("**", r"\*{2}", r"(?>(?:[^*\n]++|\*[^*\n]++\*(?=\*\*|[^*]))+)"),
        ("*", r"\*", r"[^*\n]++"),
    )
}
LITERAL = ("code", "pre", "img")


def as_bbcode(text: str, saved: str = "") -> str:
    """Stars that `saved`, the text before an edit, already had are kept as stars."""
    if "*" not in text:
        return text
    masked, tags = _masked(text), dict[int, str]()
    kept = {found[0] for span in SPANS.values() for found in span.finditer(saved)}
    for stars, span in SPANS.items():
        letters = list(masked)
        for found in span.finditer(masked):
            edges = found.start(), found.end() - len(stars)
            for at, tag in zip(edges, TAGS[stars], strict=True):
                letters[at : at + len(stars)] = "." * len(stars)
                if text[found.start() : found.end()] not in kept:
                    tags |= dict.fromkeys(range(at, at + len(stars)), "") | {at: tag}
        masked = "".join(letters)
    return "".join(tags.get(at, letter) for at, letter in enumerate(text))


def _masked(text: str) -> str:
    """The text at the same length, without the stars in tags, code, addresses and quoted posts."""
    text = quotations.replace(text, lambda it: _starless(str(it)) if it.source else None)
    parts, literal = [], ""
    for token in POST.tokens(text):
        if token.name in LITERAL and literal in ("", token.name):
            literal = "" if token.is_end else token.name
        parts += [_starless(token.raw), _starless(token.text) if literal else token.text]
    return links.CANDIDATE.sub(_starless_address, "".join(parts))


def _starless_address(found: re.Match[str]) -> str:
    """Stars at its end may close emphasis."""
    address = found[0].rstrip("*.,;:!?)")
    return _starless(address) + found[0][len(address) :]


def _starless(text: str) -> str:
    return text.replace("*", ".")
