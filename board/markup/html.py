"""Turns BBCode tokens into well-formed HTML, even if tags overlap or are left open."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from itertools import takewhile

from board.markup import links
from board.referee import Refusal

DEEPEST_NESTING = 20
MOST_TAGS = 1_400
STYLES_REPLACE_AT = 10  # tags deep
TOO_MANY_TAGS = f"A post has at most {MOST_TAGS // 2:,} pairs of tags. Split it in two."


@dataclass(frozen=True)
class Tag:
    to_html: Callable[[str, str], str]  # from the HTML inside it, and what follows its "="
    is_block: bool = False  # it makes its own line breaks, so those typed beside it are dropped
    is_empty: bool = False  # it holds nothing, and needs no end
    is_literal: bool = False  # tags inside it are text
    is_link: bool = False
    is_style: bool = False  # such as a colour, which people change without closing the last
    can_stand_alone: bool = False  # [tag=text] means [tag]text[/tag]
    item_of: str = ""  # the next item of that tag ends this one
    holds_only: str = ""  # anything else in it is put in one of these

    @property
    def is_structure(self) -> bool:
        return self.is_block and not self.is_style


@dataclass(slots=True)
class Token:
    """A tag, and the text up to the next one."""

    raw: str
    name: str
    is_end: bool
    option: str
    text: str


def wrapped_in(element: str) -> Callable[[str, str], str]:
    return lambda inner, option: f"<{element}>{inner}</{element}>"


LOOSE_CELL = Tag(wrapped_in("div"), is_block=True)  # a row or a cell with no table


@dataclass(slots=True)
class _Open:
    name: str
    tag: Tag
    option: str = ""
    parts: list[str] = field(default_factory=list)
    is_ended: bool = False  # its end tag was seen, but a block inside it is still open


class Writer:
    """One rendering. Crossed and unclosed tags come out as a browser would have them."""

    def __init__(self, tags: Mapping[str, Tag]) -> None:
        self.tags = tags
        self.stack = [_Open("", Tag(lambda inner, option: inner))]
        self.depths: Counter[str] = Counter()
        self.tags_left = MOST_TAGS
        self.links_open = 0
        self.linker = links.Linker()

    def write(self, tokens: list[Token]) -> str:
        self._count_tags(max(len(tokens) - 1, 2 * sum(not each.is_end for each in tokens[1:])))
        ends = _where_each_ends(tokens)
        for at, (token, following) in enumerate(zip(tokens, [*tokens[1:], None], strict=True)):
            top, text = self.stack[-1], token.text
            if top.tag.is_literal and not (token.is_end and token.name == top.name):
                top.parts.append(escape(token.raw + text, quote=False))
                continue
            if token.is_end:
                self._end(token.name)
            elif token.name:
                self._begin(token, has_an_end=at in ends, ends_next=ends.get(at) == at + 1)
            if token.name and self.tags[token.name].is_block:
                text = text.removeprefix("\n") if token.is_end else text.lstrip("\n")
            if text:
                self._add_text(text, following)
        while len(self.stack) > 1:
            self._pop()
        return "".join(self.stack[0].parts).replace("\n", "<br>")

    def _begin(self, token: Token, *, has_an_end: bool, ends_next: bool) -> None:
        tag = self.tags[token.name]
        if tag.item_of in ("table", "tr") and not self.depths["table"]:
            tag = LOOSE_CELL
        if tag.item_of:
            self._end_item(tag.item_of)
        else:
            self._open_implied_tags()
        if tag.is_empty:
            self.stack[-1].parts.append(tag.to_html("", token.option))
        elif tag.can_stand_alone and token.option and not has_an_end:
            self.stack[-1].parts.append(tag.to_html(escape(token.option, quote=False), ""))
        elif ends_next or not (tag.is_link and tag.is_literal):  # an unclosed [img] is text
            if tag.is_style and len(self.stack) > STYLES_REPLACE_AT:
                self._end_earlier_style(token.name)
            self._push(_Open(token.name, tag, token.option))

    def _open_implied_tags(self) -> None:
        while name := self.stack[-1].tag.holds_only:
            self._push(_Open(name, self.tags[name]))

    def _end_earlier_style(self, name: str) -> None:
        if any(
            each.name == name for each in takewhile(lambda it: it.tag.is_style, self.stack[::-1])
        ):
            self._count_tags(2)
            self._end(name)

    def _add_text(self, text: str, following: Token | None) -> None:
        if self.stack[-1].tag.holds_only and not text.strip():
            return
        self._open_implied_tags()
        top = self.stack[-1]
        if following and (tag := self.tags[following.name]).is_block and not top.tag.is_literal:
            text = text.rstrip() if following.is_end or tag.item_of else text
        is_plain = self.links_open or top.tag.is_literal
        top.parts.append(escape(text, quote=False) if is_plain else self.linker.to_html(text))

    def _end(self, name: str) -> None:
        """Closes a tag and reopens styles that overlap it. A style never closes a block early."""
        if not self.depths[name]:
            self._count_tags(1)  # a stray end tag counts as a pair, as an unclosed tag does
            return
        at = len(self.stack) - 1
        while self.stack[at].name != name or self.stack[at].is_ended:
            at -= 1
        ending, crossed = self.stack[at], self.stack[at + 1 :]
        if not ending.tag.is_structure and any(each.tag.is_structure for each in crossed):
            ending.is_ended = True
            self.depths[name] -= 1
            return
        while len(self.stack) > at or self.stack[-1].is_ended:
            self._pop()
        if crossed and not ending.tag.is_structure:
            self._count_tags(2 * len(crossed))
            for each in crossed:
                if not (each.is_ended or each.tag.is_link):
                    self._push(_Open(each.name, each.tag, each.option))

    def _end_item(self, holder: str) -> None:
        for each in reversed(self.stack):
            if each.tag.item_of == holder:
                return self._end(each.name)
            if each.name in (holder, "table"):
                break
        return None

    def _push(self, opened: _Open) -> None:
        if len(self.stack) > DEEPEST_NESTING:
            raise Refusal(f"Tags go at most {DEEPEST_NESTING} deep. Is one left unclosed?")
        self.stack.append(opened)
        self.depths[opened.name] += 1
        self.links_open += opened.tag.is_link

    def _pop(self) -> _Open:
        ended = self.stack.pop()
        self.depths[ended.name] -= not ended.is_ended
        self.links_open -= ended.tag.is_link
        inner = "".join(ended.parts)
        is_link_in_a_link = ended.tag.is_link and self.links_open and not ended.tag.is_literal
        html = inner if is_link_in_a_link else ended.tag.to_html(inner, ended.option)
        self.stack[-1].parts.append(html)
        return ended

    def _count_tags(self, tags: int) -> None:
        self.tags_left -= tags
        if self.tags_left < 0:
            raise Refusal(TOO_MANY_TAGS)


def _where_each_ends(tokens: list[Token]) -> dict[int, int]:
    """Maps a start tag's index to its end tag's, if no tag of that name lies between them."""
    ends, begun = {}, {}
    for at, token in enumerate(tokens):
        if not token.is_end:
            begun[token.name] = at
        elif token.name in begun:
            ends[begun.pop(token.name)] = at
    return ends
