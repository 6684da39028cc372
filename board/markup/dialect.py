"""A set of tags, parsed by bbcode and then cleaned by nh3."""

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


class Dialect:
    def __init__(self, elements: set[str], prepare: Callable[[str], str] = str) -> None:
        self.parser = bbcode.Parser(
            newline="<br>", install_defaults=False, replace_links=False, replace_cosmetic=False
        )
        self._prepare = prepare
        # No class or style gets through, so no prose can dress as the referee.
        self._cleaner = nh3.Cleaner(
            tags=elements,
            attributes={"a": {"href"}, "*": set()},
            url_schemes={"http", "https"},
            link_rel="nofollow ugc noopener",
        )

    def render(self, text: str) -> str:
        if len(text) > LONGEST_POST:
            raise Refusal(f"A post is at most {LONGEST_POST:,} characters; this has {len(text):,}.")
        source = BARE_URL.sub(r"[url]\g<0>[/url]", with_quoted_options(self._prepare(text)))
        self._check_nesting(source)
        return self._cleaner.clean(self.parser.format(source))

    def add_elements(self, elements: Mapping[str, str], **options: bool) -> None:
        for tag, element in elements.items():
            self.parser.add_simple_formatter(tag, f"<{element}>%(value)s</{element}>", **options)

    def add_link_tag(self, name: str, address_of: Callable[[str], str | None]) -> None:
        def link(tag: str, inner: str, *_: Any) -> str:
            address = address_of(plain(inner))
            return f'<a href="{escape(address)}">{inner}</a>' if address else inner

        self.parser.add_formatter(name, link, strip=True)

    def _check_nesting(self, source: str) -> None:
        open_tags: list[str] = []
        for kind, tag, *_ in self.parser.tokenize(source):
            if kind == self.parser.TOKEN_TAG_END and tag in open_tags:
                while open_tags.pop() != tag:
                    pass
            elif kind == self.parser.TOKEN_TAG_START and not self._is_standalone(tag):
                open_tags.append(tag)
                if len(open_tags) > DEEPEST_NESTING:
                    raise Refusal(f"Tags go at most {DEEPEST_NESTING} deep. Is one left unclosed?")

    def _is_standalone(self, tag: str) -> bool:
        return bool(self.parser.recognized_tags[tag][1].standalone)


def with_quoted_options(text: str) -> str:
    return UNQUOTED_OPTION.sub(r'[\1="\2"]', text)


def plain(rendered: str) -> str:
    return html.unescape(strip_tags(rendered)).strip()
