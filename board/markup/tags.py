"""The one BBCode of posts and lore: a NationStates dispatch's tags, with quote and code."""

import re
from functools import partial
from html import escape

from board.markup import images, links, styles
from board.markup.html import Tag, wrapped_in
from board.markup.parser import Parser, plain

INLINE = {"b": "strong", "i": "em", "u": "u", "s": "s", "strike": "s", "sub": "sub", "sup": "sup"}
BLOCKS = {"pre": "pre", "box": "aside", "sidebar": "aside"}
ITEMS = {"*": ("li", "list"), "tr": ("tr", "table"), "td": ("td", "tr"), "th": ("th", "tr")}
# Looks that would fight the site's two themes, and links that mean nothing here.
DROPPED = ("font", "anchor", "background", "proposal", "resolution", "region-tag")
ONLY_A_LINE = ("justify", "floatleft", "floatright", "background-block")
ANY_TAG = re.compile(r"\[/?[a-z]+(=[^\[\]]*)?]", re.IGNORECASE)
ELEMENTS = {
    *INLINE.values(),
    *BLOCKS.values(),
    *(element for element, _ in ITEMS.values()),
    *(
        "a",
        "blockquote",
        "br",
        "cite",
        "code",
        "details",
        "div",
        "hr",
        "img",
        "ol",
        "span",
        "summary",
        "table",
        "ul",
    ),
}


def add_post_tags(dialect: Parser) -> Parser:
    dialect.add_elements(INLINE)
    dialect.add_elements(BLOCKS, is_block=True)
    for name, (element, holder) in ITEMS.items():
        dialect.add(
            Tag(
                wrapped_in(element),
                is_block=True,
                item_of=holder,
                holds_only="td" if name == "tr" else "",
            ),
            name,
        )
    dialect.add(Tag(wrapped_in("table"), is_block=True, holds_only="tr"), "table")
    for name, to_html in {"quote": _quote, "spoiler": _spoiler, "list": _list}.items():
        dialect.add(Tag(to_html, is_block=True), name)
    dialect.add(Tag(link, is_link=True), "url")
    dialect.add(Tag(images.picture, is_link=True, is_literal=True, can_stand_alone=True), "img")
    dialect.add(Tag(_code, is_block=True, is_literal=True), "code")
    dialect.add(Tag(lambda *_: "<hr>", is_block=True, is_empty=True), "hr")
    dialect.add(Tag(lambda *_: "", is_empty=True), *DROPPED)
    dialect.add(Tag(lambda *_: "\u2003\u2003", is_empty=True), "tab")
    dialect.add(Tag(wrapped_in("div"), is_block=True, is_look=True), *ONLY_A_LINE)
    dialect.add(Tag(styles.colour, is_look=True), "color", "colour")
    dialect.add(Tag(styles.size, is_look=True), "size")
    dialect.add(Tag(styles.alignment, is_block=True, is_look=True), "align")
    for name in styles.ALIGNMENTS:
        dialect.add(Tag(partial(_aligned, name), is_block=True, is_look=True), name)
    return dialect


def link(inner: str, option: str) -> str:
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
    """Its spaces are put back, so that it can be copied."""
    typed = inner.strip("\n").replace("\u2003\u2003", "\t").replace("\u2002", " ")
    return f"<pre><code>{typed}</code></pre>"


def _aligned(name: str, inner: str, option: str) -> str:
    return styles.alignment(inner, name)


POST = add_post_tags(Parser(ELEMENTS))
