"""The tags of a post."""

import re
from typing import Any

from django.utils.html import escape

from board.markup.dialect import Dialect, Options, plain

ELEMENTS = {"a", "blockquote", "br", "cite", "details", "em", "s", "strong", "summary", "u"}


def add_post_tags(dialect: Dialect) -> Dialect:
    dialect.add_elements({"b": "strong", "i": "em", "u": "u", "s": "s"})
    dialect.parser.add_formatter("url", url, strip=True)
    dialect.parser.add_formatter("quote", _quote, strip=True, swallow_trailing_newline=True)
    dialect.parser.add_formatter("spoiler", _spoiler, strip=True, swallow_trailing_newline=True)
    return dialect


def url(tag: str, inner: str, options: Options, *_: Any) -> str:
    address = options.get("url") or plain(inner)
    if re.match(r"[\w-]+(\.[\w-]+)+(/|$)", address):
        address = f"https://{address}"
    if not re.match(r"https?://|/", address, re.IGNORECASE):
        return inner or escape(address)
    return f'<a href="{escape(address)}">{inner or escape(address)}</a>'


def _quote(tag: str, inner: str, options: Options, *_: Any) -> str:
    # NationStates writes [quote=name;post number].
    speaker = options.get("quote", "").partition(";")[0]
    cite = f"<cite>Quoting {escape(speaker)}</cite>" if speaker else ""
    return f"<blockquote>{cite}{inner}</blockquote>"


def _spoiler(tag: str, inner: str, options: Options, *_: Any) -> str:
    title = escape(options.get("spoiler") or "Spoiler")
    return f"<details><summary>{title}</summary>{inner}</details>"


POST = add_post_tags(Dialect(ELEMENTS))
