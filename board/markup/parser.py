"""Parses BBCode in linear time. The existing libraries take quadratic time on some input."""

import re
from collections.abc import Callable
from functools import cached_property

import nh3

from board.markup import links
from board.markup.html import Tag, Token, Writer
from board.markup.styles import CLASSES
from board.referee import Refusal

LONGEST_POST = 20_000
LONGEST_HTML = 50_000  # what the longest post makes with one letter to a line

HTML_TAG = re.compile(r'<[^>"]*(?:"[^"]*"[^>"]*)*>')
ENTITIES = {"&lt;": "<", "&gt;": ">", "&nbsp;": "\xa0", "&amp;": "&"}
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt", "width", "height", "loading"},
    "ol": {"type"},
    "source": {"srcset", "media"},
    "*": set(),
}
# A list follows its text's direction, and a wide table can be scrolled by keyboard.
ALWAYS = {"ul": {"dir": "auto"}, "ol": {"dir": "auto"}, "table": {"tabindex": "0"}}
INDENT = re.compile(r"(?<=\n) {2,}")


class Parser:
    """A set of tags. Only `elements` and our own classes get through to a page."""

    def __init__(self, elements: set[str]) -> None:
        self.tags: dict[str, Tag] = {}
        self._cleaner = nh3.Cleaner(
            tags=elements,
            attributes=ATTRIBUTES,
            set_tag_attribute_values=ALWAYS,
            allowed_classes=CLASSES,
            url_schemes={"http", "https"},
            link_rel="nofollow ugc noopener",
        )

    def add(self, tag: Tag, *names: str) -> None:
        self.tags |= dict.fromkeys(names, tag)
        vars(self).pop("_pattern", None)

    def add_link_tag(self, name: str, address_of: Callable[[str], str | None]) -> None:
        def link(inner: str, option: str) -> str:
            return links.anchor(address_of(plain(inner)), inner)

        self.add(Tag(link, is_link=True, can_stand_alone=True), name)

    def render(self, text: str) -> str:
        if len(text) > LONGEST_POST:
            raise Refusal(f"A post is at most {LONGEST_POST:,} characters; this has {len(text):,}.")
        html = Writer(self.tags).write(self.tokens(_with_indents(text)))
        if len(html) > LONGEST_HTML:
            raise Refusal(
                "This has more links and formatting than one post holds. Split it in two."
            )
        return self._cleaner.clean(html)

    def tokens(self, text: str) -> list[Token]:
        """Splits the text at its tags. The first token has no tag."""
        first, *rest = self._pattern.split(text)
        return [Token("", "", False, "", first)] + [
            Token(raw, name.lower(), bool(slash), option.strip('" ') if option else "", after)
            for raw, slash, name, option, after in zip(*[iter(rest)] * 5, strict=True)
        ]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """An option holds brackets only in simple pairs, so no text is read many times."""
        names = "|".join(map(re.escape, self.tags))
        option = r'"[^"\n]*+"|(?>(?:[^\[\]\n]++|\[[^\[\]\n]*+])*)'
        return re.compile(
            rf"(\[(/?)({names})(?: ++[a-z]++=[^\[\]\n]*+| *+(?:=({option}))?)])",
            re.IGNORECASE | re.ASCII,
        )


def plain(rendered: str) -> str:
    """The text of HTML that this parser produced."""
    text = HTML_TAG.sub("", rendered)
    for entity, character in ENTITIES.items():
        text = text.replace(entity, character)
    return text.strip()


def _with_indents(text: str) -> str:
    """Replaces indents with en and em spaces, which a browser does not collapse."""
    text = "\n" + text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", "\u2003\u2003")
    return INDENT.sub(lambda spaces: "\u2002" * len(spaces[0]), text)[1:]
