"""The tags of a NationStates dispatch. Each is rendered or dropped, and none is left raw."""

import re
from typing import Any

from django.utils.text import normalize_newlines

from board.markup import posts
from board.markup.dialect import Dialect, plain

INLINE = {"strike": "s", "sub": "sub", "sup": "sup"}
BLOCKS = {"pre": "pre", "box": "aside", "sidebar": "aside", "list": "ul", "table": "table"}
# People leave these unclosed, and HTML's own parser knows where each one ends.
SELF_CLOSING = {"*": "li", "tr": "tr", "td": "td", "th": "td", "hr": "hr"}
# Looks that would fight the site's two themes, and links that mean nothing here.
DROPPED = re.compile(
    r"\[/?(?:colou?r|size|font|align|cent(?:er|re)|left|right|justify|float(?:left|right)|tab|anchor"
    r"|background(?:-block)?|proposal|resolution|region-tag|img(?==))(?:=[^\]\n]*)?]",
    re.IGNORECASE,
)
AROUND_STRUCTURE = re.compile(
    r"(?<!\s)\s*(\[/?(?:table|t[rdh]|list|\*|hr)(?:=[^\]\n]*)?])\s*", re.I
)
BARE_NAME = re.compile(r"\[(nation|region)=([\w -]+)](?![^\[\n]*\[/\1])", re.IGNORECASE)
RELATIVE_LINK = re.compile(r'(\[url="?)/?(?=(?:page|nation|region)=)', re.IGNORECASE)


def _prepare(text: str) -> str:
    text = RELATIVE_LINK.sub(r"\1https://www.nationstates.net/", text)
    text = BARE_NAME.sub(r"[\1]\2[/\1]", DROPPED.sub("", normalize_newlines(text)))
    return AROUND_STRUCTURE.sub(r"\1", text)


def _picture(tag: str, inner: str, *_: Any) -> str:
    """A link: showing it would tell another host who reads this page."""
    return posts.url("url", "(picture)", {"url": plain(inner)})


DISPATCH = posts.add_post_tags(
    Dialect({*posts.ELEMENTS, *(INLINE | BLOCKS | SELF_CLOSING).values()}, _prepare)
)
DISPATCH.add_elements(INLINE)
DISPATCH.add_elements(BLOCKS, swallow_trailing_newline=True)
DISPATCH.parser.add_formatter("img", _picture, strip=True)
for _tag, _element in SELF_CLOSING.items():
    DISPATCH.parser.add_simple_formatter(_tag, f"<{_element}>", standalone=True)
