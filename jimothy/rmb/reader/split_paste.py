"""Splits text copied from an RMB into its posts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache

from board.referee import Refusal
from jimothy.nationstates import names, responses
from jimothy.nationstates.responses import Message, Unavailable
from jimothy.rmb.reader.normalize import LEFT_OUT

LONGEST = 200_000  # characters
MOST_POSTS = 1000
MOST_SMALL_WORDS = 3  # in a name, with no capital
ALIKE = 0.8  # difflib's ratio, from which a name may be a misspelling of another
EXPECTED = (
    "Start each post with its nation’s name and a colon, and leave a blank line between posts, "
    "as in “Grenadia: My cannon deal 9 damage. Current HP: 20”."
)
MAY_QUOTE = "It quotes a post that is not here, so where its own words begin is not clear."

ODD_SPACES = str.maketrans("\xa0\u202f", "  ", "\u200b")
NAME_AND_COLON = re.compile(r"\s{0,8}(?:\[b])?([\w'’() -]{1,100}?) ?(?:\[/b])?:(?:\[/b])?(?!//)")
FULL_NAME = re.compile(r"the_(?:\S{1,60}_)?of_([a-z0-9_-]{1,40})")
# Words before a colon that start a paragraph within a post, and are not a nation's name.
LABEL = re.compile(
    r"(?:.*_)?(?:hp|health|points|damage|dmg|special|attack|level|modifier|total|stats|status"
    r"|note|edit|ooc|ic|ps|type|target|turn|move|result|action|report|mod|forces|wrote)(?:_.*)?"
    r"|(?:i|my|we|our|you|your|here|and|then|now|this|it)_.*"
)
MAY_BE_A_NAME = re.compile(r"[A-Z][a-z]+(?: (?:of|the|[A-Z][a-z]+)){2,}")
# A copied RMB page has each nation's full name, and then how long ago it posted.
AGO = re.compile(
    r"(?:seconds|(?:(?:\d{1,3}|an?) (?:second|minute|hour|day|week|month|year)s?,? ?){1,2})"
    r" ?ago[ ·•|]{0,3}$",
    re.I,
)
BUTTONS = re.compile(r"(?:\W{0,3}(?:quote|like|unlike|report|edit|delete|suppress)){1,5}\W{0,3}")
WROTE = re.compile(r"\s{0,8}([\w' -]{1,100}?) wrote:\s*(.*)")


@dataclass(frozen=True)
class Pasted(Message):
    doubt: str = ""  # if set, the post is unclear whatever it says


def split(text: str, nations: Collection[str]) -> list[Pasted]:
    """`nations` are the IDs of those at war. Raises a Refusal past a limit."""
    if len(text) > LONGEST:
        raise Refusal(f"That is {len(text):,} characters. The most is {LONGEST:,}.")
    text, at_war = text.lstrip("\ufeff").strip(), frozenset(nations)
    is_xml = text.startswith(("<?xml", "<REGION"))
    posts = _from_the_api(text) if is_xml else _from_text(text, at_war)
    if len(posts) > MOST_POSTS:
        raise Refusal(f"That is {len(posts):,} posts. The most is {MOST_POSTS:,}.")
    return posts if is_xml else list(_without_quotations(posts, at_war))


def _from_the_api(text: str) -> list[Pasted]:
    try:
        return [Pasted(**vars(each)) for each in responses.messages(text.encode(errors="replace"))]
    except Unavailable as error:
        raise Refusal(f"That is not a whole reply of the messages shard. {error}") from error


def _from_text(text: str, nations: frozenset[str]) -> list[Pasted]:
    """A time after a name shows a copied page. Otherwise, whichever layout finds more posts."""
    lines = text.translate(ODD_SPACES).splitlines()
    filled = [line.strip() for line in lines if line.strip()]

    def by_those_at_war(posts: list[Pasted]) -> int:
        return sum(post.nation in nations for post in posts)

    page = _from_the_page(filled, _timed_headings(filled, nations), nations)
    if by_those_at_war(page) and any(AGO.search(line[-60:]) for line in filled):
        return page
    untimed = _from_the_page(filled, _bare_headings(filled, nations), nations)
    return max(_from_paragraphs(lines, nations), untimed, page, key=by_those_at_war)


def _post(poster: str, body: list[str], nations: frozenset[str]) -> Pasted:
    nation, is_exact = _nation_called(poster, nations)
    doubt = "" if is_exact else f"Its poster is given as “{poster}”, who may be somebody else."
    starts = (NAME_AND_COLON.match(line) for line in body[1:])
    for name in (start[1] for start in starts if start and MAY_BE_A_NAME.fullmatch(start[1])):
        doubt = doubt or f"What follows “{name}:” may be another nation’s post."
    return Pasted(nation, "\n".join(body).strip(), doubt=doubt)


@lru_cache(maxsize=256)
def _nation_called(name: str, nations: frozenset[str]) -> tuple[str, bool]:
    """The nation's ID, and False if it only resembles the name of a nation at war."""
    whole = names.to_id(name[-120:])
    if found := [each for each in nations if whole == each or whole.endswith(f"_of_{each}")]:
        nation = max(found, key=len)
        return nation, "_of_" not in whole.removesuffix(nation).removesuffix("_of_")
    short = (full[1] if (full := FULL_NAME.fullmatch(whole)) else whole)[:40]
    near = get_close_matches(short, nations, 1, ALIKE) if not LABEL.fullmatch(short) else []
    return (near[0], False) if near else (short, True)


def _from_paragraphs(lines: list[str], nations: frozenset[str]) -> list[Pasted]:
    """A nation at war starts a post on any line, and a bystander only at a new paragraph."""
    posts: list[tuple[str, list[str]]] = []
    is_after_a_gap, quoted = True, _quoted_lines(lines)
    has_gaps = not all(line.strip() for line in lines)
    for number, line in enumerate(lines):
        start = NAME_AND_COLON.match(line) if number not in quoted else None
        if start and (_is_at_war(start[1], nations) or (is_after_a_gap and _is_a_name(start[1]))):
            posts.append((start[1], [line[start.end() :]]))
        elif posts:
            posts[-1][1].append(line)
        is_after_a_gap = not (has_gaps and line.strip())
    return [_post(poster, body, nations) for poster, body in posts]


def _is_at_war(words: str, nations: frozenset[str]) -> bool:
    """A sentence may end in "of" and a name, but a full name starts with "The"."""
    is_a_sentence = "_of_" in (whole := names.to_id(words)) and not whole.startswith("the_")
    return whole in nations or (not is_a_sentence and _nation_called(words, nations)[0] in nations)


def _is_a_name(words: str) -> bool:
    whole = names.to_id(words)
    if sum(word.islower() for word in words.split()) > MOST_SMALL_WORDS:
        return False
    return bool(FULL_NAME.fullmatch(whole)) or (
        names.is_valid(words) and not LABEL.fullmatch(whole)
    )


def _quoted_lines(lines: list[str]) -> set[int]:
    """The numbers of the lines that begin inside a quotation. An unclosed one is ignored."""
    quoted: set[int] = set()
    opened: list[int] = []
    spans = []
    for number, line in enumerate(lines):
        for tag in LEFT_OUT.finditer(line):
            if not tag[1]:
                opened.append(number)
            elif opened:
                spans.append((opened.pop() + 1, number + 1))
    done = 0
    for start, end in sorted(spans):
        quoted.update(range(max(start, done), end))
        done = max(done, end)
    return quoted


Heading = tuple[int, int, str]  # its first line, the first line of its post's text, and the poster


def _timed_headings(lines: list[str], nations: frozenset[str]) -> Iterator[Heading]:
    for number, line in enumerate(lines):
        if ago := AGO.search(line[-60:]):
            on_its_line = line[: -len(ago[0])].strip(" ·•-|")
            top = number if on_its_line else max(number - 1, 0)
            poster = on_its_line or lines[top]
            if _is_a_full_name(poster, nations) or (not on_its_line and _is_a_name(poster)):
                yield top, number + 1, poster
        elif names.to_id(line) not in nations and _is_a_full_name(line, nations):
            has_a_time = any(AGO.fullmatch(each) for each in lines[number + 1 : number + 2])
            yield from [(number, number + 1, line)] * (not has_a_time)


def _bare_headings(lines: list[str], nations: frozenset[str]) -> Iterator[Heading]:
    return ((at, at + 1, line) for at, line in enumerate(lines) if _is_a_full_name(line, nations))


def _is_a_full_name(words: str, nations: frozenset[str]) -> bool:
    whole = names.to_id(words)
    return whole in nations or (bool(FULL_NAME.fullmatch(whole)) and _is_a_name(words))


def _from_the_page(
    lines: list[str], headings: Iterator[Heading], nations: frozenset[str]
) -> list[Pasted]:
    heads = list(headings)
    ends = [*(top for top, _, _ in heads[1:]), len(lines)]
    return [
        _post(poster, [it for it in lines[start:end] if not BUTTONS.fullmatch(it.lower())], nations)
        for (_, start, poster), end in zip(heads, ends, strict=False)
    ]


def _without_quotations(posts: list[Pasted], nations: frozenset[str]) -> Iterator[Pasted]:
    """Removes quotations. A copied page marks only their start, so the source gives the end."""
    written = defaultdict[str, str](str)
    for post in posts:
        own, source, doubt = [], "", post.doubt
        for line in post.text.splitlines():
            if wrote := WROTE.fullmatch(line):
                source, line = written[_nation_called(wrote[1], nations)[0]], wrote[2]
                doubt = doubt or MAY_QUOTE * (not source or line.strip() not in source)
                own += [line] if doubt else []
            elif not (source and line.strip() in source):
                own.append(line)
                source = ""
        written[post.nation] += f"\n{post.text}"
        yield replace(post, text="\n".join(own).strip(), doubt=doubt)
