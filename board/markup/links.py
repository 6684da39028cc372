"""Turns bare URLs into links, and checks the targets of links."""

import re
from functools import cache
from html import escape

from linkify_it import LinkifyIt

LONGEST_ADDRESS = 2_000
# linkify-it is slow, so these limits apply to each post. Later URLs stay plain text.
MOST_BARE_LINKS = 50
MOST_BARE_CHARACTERS = 5_000

CANDIDATE = re.compile(r"(?<![\w.@/-])((?:https?://|www\.)[^\s<>\"“”„«»]+)", re.IGNORECASE)
CLOSING_QUOTE = re.compile(r"’(?!\w)")  # and not an apostrophe
BARE_HOST = re.compile(r"[\w-]++(?>(\.[\w-]++)+)(/|$)")
ON_NATIONSTATES = re.compile(r"/?(?=(?:page|nation|region)=)", re.IGNORECASE)
ANCHOR = re.compile(r'<a href="[^"]*">|</a>')


def address_in(text: str) -> str | None:
    """The URL for what a player typed, or None if it is not an allowed link target."""
    if len(text) > LONGEST_ADDRESS or "\n" in text:
        return None
    if relative := ON_NATIONSTATES.match(text):
        return f"https://www.nationstates.net/{text[relative.end() :]}"
    if BARE_HOST.match(text):
        return f"https://{text}"
    return text if text[:8].lower().startswith(("http://", "https://", "/")) else None


def anchor(address: str | None, inner: str) -> str:
    return f'<a href="{escape(address)}">{ANCHOR.sub("", inner)}</a>' if address else inner


class Linker:
    """Escapes the text of one post, and links the addresses in it."""

    def __init__(self) -> None:
        self.links_left, self.characters_left = MOST_BARE_LINKS, MOST_BARE_CHARACTERS

    def to_html(self, text: str) -> str:
        if not self.links_left or ("://" not in text and "www." not in text.lower()):
            return escape(text, quote=False)
        parts = CANDIDATE.split(text, maxsplit=self.links_left)
        self.links_left -= len(parts) // 2
        return "".join(
            self._linked(part) if at % 2 else escape(part, quote=False)
            for at, part in enumerate(parts)
        )

    def _linked(self, word: str) -> str:
        self.characters_left -= len(word)
        prefix = "https://" if word[0] in "wW" else ""
        unquoted = CLOSING_QUOTE.split(word, maxsplit=1)[0]
        found = self.characters_left >= 0 and _finder().match_at_start(prefix + unquoted)
        if not found:
            return escape(word, quote=False)
        end = found.last_index - len(prefix)
        link = anchor(address_in(prefix + word[:end]), escape(word[:end], quote=False))
        return link + escape(word[end:], quote=False)


@cache
def _finder() -> LinkifyIt:
    return LinkifyIt()
