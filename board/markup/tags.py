"""The BBCode tags of posts and lore: those of a NationStates dispatch, plus quote and code."""

import re
from functools import partial
from html import escape

from board.markup import images, links, styles
from board.markup.html import Tag, wrapped_in
from board.markup.parser import Parser, plain

INLINE = {"b": "strong", "i": "em", "u": "u", "s": "s", "strike": "s", "sub": "sub", "sup": "sup"}
BLOCKS = {"pre": "pre", "box": "aside", "sidebar": "aside"}
ITEMS = {"*": ("li", "list"), "tr": ("tr", "table"), "td": ("td", "tr"), "th": ("th", "tr")}
# Styles that would clash with the site's themes, and links that only work on NationStates.
DROPPED = ("font", "anchor", "background", "proposal", "resolution", "region-tag")
PLAIN_BLOCKS = ("justify", "floatleft", "floatright", "background-block")
ANY_TAG = re.compile(r"\[/?[a-z]+(=[^\[\]]*)?]", re.IGNORECASE)
ELEMENTS = {
    *INLINE.values(),
    *BLOCKS.values(),
    *(element for element, _ in ITEMS.values()),
    *("a", "br", "cite", "code", "img", "picture", "source", "span", "summary"),
    *("blockquote", "details", "div", "hr", "ol", "table", "ul"),
}


def _link(inner: str, option: str) -> str:
    inner = inner.strip()
    return links.anchor(
        links.address_in(option.strip("'") or plain(inner)), inner or escape(option, False)
    )


def _quote(inner: str, option: str) -> str:
    speaker = option.partition(";")[0].strip('"')
    cite = f"<cite>Quoting {escape(speaker)}</cite>" if speaker else ""
    return f"<blockquote>{cite}{inner}</blockquote>"


def _spoiler(inner: str, option: str) -> str:
    title = ANY_TAG.sub("", option) or "Spoiler"
    return f"<details><summary>{escape(title)}</summary>{inner}</details>"


def _list(inner: str, option: str) -> str:
    if option in ("1", "a", "A", "i", "I"):
        return f'<ol type="{option}">{inner}</ol>'
    return f"<ul>{inner}</ul>"


def _code(inner: str, option: str) -> str:
    """Restores ordinary spaces and tabs, so that the code can be copied."""
    typed = inner.strip("\n").replace("\u2003\u2003", "\t").replace("\u2002", " ")
    return f"<pre><code>{typed}</code></pre>"


def _aligned(name: str, inner: str, option: str) -> str:
    return styles.alignment(inner, name)


POST = Parser(ELEMENTS)
for name, element in (INLINE | BLOCKS).items():
    POST.add(Tag(wrapped_in(element), is_block=name in BLOCKS), name)
for name, (element, holder) in ITEMS.items():
    child = "td" if name == "tr" else ""
    POST.add(Tag(wrapped_in(element), is_block=True, item_of=holder, holds_only=child), name)
POST.add(Tag(wrapped_in("table"), is_block=True, holds_only="tr"), "table")
for name, to_html in {"quote": _quote, "spoiler": _spoiler, "list": _list}.items():
    POST.add(Tag(to_html, is_block=True), name)
POST.add(Tag(_link, is_link=True), "url")
POST.add(Tag(images.picture, is_link=True, is_literal=True, can_stand_alone=True), "img")
POST.add(Tag(_code, is_block=True, is_literal=True), "code")
POST.add(Tag(lambda *_: "<hr>", is_block=True, is_empty=True), "hr")
POST.add(Tag(lambda *_: "", is_empty=True), *DROPPED)
POST.add(Tag(lambda *_: "\u2003\u2003", is_empty=True), "tab")
POST.add(Tag(wrapped_in("div"), is_block=True, is_style=True), *PLAIN_BLOCKS)
POST.add(Tag(styles.colour, is_style=True), "color", "colour")
POST.add(Tag(styles.size, is_style=True), "size")
POST.add(Tag(styles.alignment, is_block=True, is_style=True), "align")
for name in styles.ALIGNMENTS:
    POST.add(Tag(partial(_aligned, name), is_block=True, is_style=True), name)
