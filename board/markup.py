"""BBCode to HTML that is safe to put in a page."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any

import bbcode
import nh3
from django.utils.html import escape, strip_tags

from board.referee import Refusal

LONGEST_POST = 20_000
DEEPEST_NESTING = 20

# The library's own link finder takes exponential time on some text, so it is off.
BARE_URL = re.compile(r"""(?<![^\s(])https?://[^\s\[\]<>"]*[^\s\[\]<>".,;:!?)']""")
# The library reads the apostrophe of [quote=O'Hara] as an opening quotation mark.
UNQUOTED_OPTION = re.compile(r"""\[(quote|spoiler|url)=(?!')([^\[\]"\n]*)]""", re.IGNORECASE)

Options = Mapping[str, str]

_parser = bbcode.Parser(
    newline="<br>", install_defaults=False, replace_links=False, replace_cosmetic=False
)
# No class or style gets through, so no prose can dress as the referee.
_cleaner = nh3.Cleaner(
    tags={"a", "blockquote", "br", "cite", "details", "em", "s", "strong", "summary", "u"},
    attributes={"a": {"href"}, "*": set()},
    url_schemes={"http", "https"},
    link_rel="nofollow ugc noopener",
)


def render(text: str) -> str:
    if len(text) > LONGEST_POST:
        raise Refusal(f"A post is at most {LONGEST_POST:,} characters; this has {len(text):,}.")
    source = BARE_URL.sub(r"[url]\g<0>[/url]", UNQUOTED_OPTION.sub(r'[\1="\2"]', text))
    _check_nesting(source)
    return _cleaner.clean(_parser.format(source))


def add_link_tag(name: str, address_of: Callable[[str], str | None]) -> None:
    """Make `[name]text[/name]` a link to wherever that text leads, if anywhere."""

    def link(tag: str, inner: str, *_: Any) -> str:
        address = address_of(_plain(inner))
        return f'<a href="{escape(address)}">{inner}</a>' if address else inner

    _parser.add_formatter(name, link, strip=True)


def _check_nesting(source: str) -> None:
    open_tags: list[str] = []
    for kind, tag, *_ in _parser.tokenize(source):
        if kind == _parser.TOKEN_TAG_START:
            open_tags.append(tag)
            if len(open_tags) > DEEPEST_NESTING:
                raise Refusal(f"Tags go at most {DEEPEST_NESTING} deep. Is one left unclosed?")
        elif kind == _parser.TOKEN_TAG_END and tag in open_tags:
            while open_tags.pop() != tag:
                pass


def _plain(inner: str) -> str:
    return html.unescape(strip_tags(inner)).strip()


def _url(tag: str, inner: str, options: Options, *_: Any) -> str:
    address = options.get("url") or _plain(inner)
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


for _tag, _element in {"b": "strong", "i": "em", "u": "u", "s": "s"}.items():
    _parser.add_simple_formatter(_tag, f"<{_element}>%(value)s</{_element}>")
_parser.add_formatter("url", _url, strip=True)
_parser.add_formatter("quote", _quote, strip=True, swallow_trailing_newline=True)
_parser.add_formatter("spoiler", _spoiler, strip=True, swallow_trailing_newline=True)
