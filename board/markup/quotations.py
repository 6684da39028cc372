"""Finding the quotations in BBCode. `[quote=Name;123]` quotes the post at /posts/123/."""

import re
from collections.abc import Callable
from typing import NamedTuple

from board.markup.html import Token
from board.markup.nationstates import without_brackets
from board.markup.tags import POST

SOURCE = re.compile(r";\s*([0-9]{1,15})\Z")


class Quotation(NamedTuple):
    speaker: str
    source: int | None  # the id of the post that it quotes
    start: int
    opening: str
    body: str
    closing: str  # empty if it runs to the end of the text

    def __str__(self) -> str:
        return self.with_body(self.body)

    def with_body(self, body: str) -> str:
        return f"{self.opening}{body}{self.closing}"


def credited(name: str) -> str:
    """The name as a quote tag can hold it."""
    return without_brackets(name).replace('"', "'").replace(";", ",")


def opening_tag(speaker: str, source: int | None) -> str:
    return f"[quote={credited(speaker)};{source}]"


def find(text: str) -> list[Quotation]:
    """In the order in which they begin, so an outer one comes before those inside it."""
    if "[quote" not in text.lower():
        return []
    found, unclosed = [], list[tuple[int, Token]]()
    position, in_code = 0, False
    for token in POST.tokens(text):
        if token.name == "code":
            in_code = not token.is_end
        elif token.name == "quote" and not in_code:
            if not token.is_end:
                unclosed.append((position, token))
            elif unclosed:
                found.append(_quotation(text, *unclosed.pop(), position, token.raw))
        position += len(token.raw) + len(token.text)
    found += [_quotation(text, *each, len(text), "") for each in unclosed]
    return sorted(found, key=lambda each: each.start)


def _quotation(text: str, start: int, opening: Token, end: int, closing: str) -> Quotation:
    speaker, source = opening.option.partition(";")[0].strip('"'), SOURCE.search(opening.option)
    body = text[start + len(opening.raw) : end]
    return Quotation(speaker, int(source[1]) if source else None, start, opening.raw, body, closing)


def replace(text: str, replacement: Callable[[Quotation], str | None]) -> str:
    """A quotation for which `replacement` gives None stays, and those inside it are tried."""
    parts, done = [], 0
    for quotation in find(text):
        if quotation.start >= done and (new := replacement(quotation)) is not None:
            parts += [text[done : quotation.start], new]
            done = quotation.start + len(str(quotation))
    return "".join([*parts, text[done:]])


def own_words(text: str) -> str:
    return replace(text, lambda quotation: " ")


def with_blocks_closed(text: str) -> str:
    """Balances the block tags, so that the text can be put inside a quotation."""
    parts, unclosed = [], list[str]()
    for token in POST.tokens(text):
        tag, raw = POST.tags.get(token.name), token.raw
        is_code = unclosed[-1:] == ["code"] and not (token.is_end and token.name == "code")
        if tag and tag.is_structure and not (is_code or tag.is_empty or tag.item_of):
            if not token.is_end:
                unclosed.append(token.name)
            elif token.name not in unclosed:
                raw = ""
            else:
                while (inner := unclosed.pop()) != token.name:
                    parts.append(f"[/{inner}]")
        parts += [raw, token.text]
    return "".join([*parts, *(f"[/{name}]" for name in reversed(unclosed))])
