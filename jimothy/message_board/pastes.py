"""Splits what somebody has copied from a message board into its posts."""

import re
from collections.abc import Collection, Iterator

from board.referee import Refusal
from jimothy.message_board.plain import LEFT_OUT
from jimothy.nationstates import names, replies
from jimothy.nationstates.replies import Message, Unavailable

LONGEST = 200_000  # characters
MOST_POSTS = 1000
MOST_SMALL_WORDS = 3  # in a name, with no capital
EXPECTED = (
    "Start each post with its nation’s name and a colon, and leave a blank line between posts, "
    "as in “Grenadia: My cannon deal 9 damage. Current HP: 20”."
)

NAME_AND_COLON = re.compile(r"\s{0,8}(?:\[b])?([\w -]{1,44}?) ?(?:\[/b])?:(?:\[/b])?(?!//)")
# What starts a paragraph inside a post, and is no bystander's name.
LABEL = re.compile(
    r"(?:.*_)?(?:hp|health|points|damage|dmg|special|attack|level|modifier|total|stats|status"
    r"|note|edit|ooc|ic|ps|type|target|turn|move|result|action|report|mod|forces)(?:_.*)?"
    r"|(?:i|my|we|our|you|your|here|and|then|now|this|it)_.*"
)
# As the board's own page is copied: a nation's full name on a line, then how long ago it posted.
AGO = re.compile(
    r"(?:seconds|(?:\d{1,3} (?:minute|hour|day|year)s?,? ?){1,2}) ?ago\W{0,3}$", re.IGNORECASE
)
BUTTONS = re.compile(r"(?:\W{0,3}(?:quote|like|unlike|report|edit|delete|suppress)){1,5}\W{0,3}")


def split(text: str, nations: Collection[str]) -> list[Message]:
    """`nations` are the IDs of those at war. Raises a Refusal past a limit."""
    if len(text) > LONGEST:
        raise Refusal(f"That is {len(text):,} characters. The most is {LONGEST:,}.")
    text = text.lstrip("\ufeff").strip()
    if text.startswith(("<?xml", "<REGION")):
        posts = _from_the_api(text)
    else:
        lines = text.splitlines()
        posts = list(_from_paragraphs(lines, nations))
        if not any(post.nation in nations for post in posts):
            posts = list(_from_the_page(lines, nations)) or posts
    if len(posts) > MOST_POSTS:
        raise Refusal(f"That is {len(posts):,} posts. The most is {MOST_POSTS:,}.")
    return posts


def _from_the_api(text: str) -> list[Message]:
    try:
        return replies.messages(text.encode(errors="replace"))
    except Unavailable as error:
        raise Refusal(f"That is not a whole reply of the messages shard. {error}") from error


def _from_paragraphs(lines: list[str], nations: Collection[str]) -> Iterator[Message]:
    """A nation at war starts a post on any line, and a bystander only at a new paragraph."""
    posts: list[tuple[str, list[str]]] = []
    is_after_a_gap, quoted = True, _quoted_lines(lines)
    has_gaps = not all(line.strip() for line in lines)
    for number, line in enumerate(lines):
        start = NAME_AND_COLON.match(line) if number not in quoted else None
        nation = names.to_id(start[1]) if start else ""
        if start and (nation in nations or (is_after_a_gap and _is_a_name(start[1]))):
            posts.append((nation, [line[start.end() :]]))
        elif posts:
            posts[-1][1].append(line)
        is_after_a_gap = not (has_gaps and line.strip())
    return (Message(nation, "\n".join(body).strip()) for nation, body in posts)


def _is_a_name(words: str) -> bool:
    is_a_sentence = sum(word.islower() for word in words.split()) > MOST_SMALL_WORDS
    return names.is_valid(words) and not (is_a_sentence or LABEL.fullmatch(names.to_id(words)))


def _quoted_lines(lines: list[str]) -> set[int]:
    """Those that begin inside a quotation. One that is never closed swallows no other post."""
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


def _from_the_page(lines: list[str], nations: Collection[str]) -> Iterator[Message]:
    lines = [line.strip() for line in lines if line.strip()]
    heads = []  # where each post's heading begins, where its text begins, and who posted
    for number, line in enumerate(lines):
        if ago := AGO.search(line[-60:]):
            author = line[: -len(ago[0])].strip(" ·•-|")
            top = number if author else max(number - 1, 0)
            heads.append((top, number + 1, _nation_in(author or lines[top], nations)))
    ends = [*(top for top, _, _ in heads[1:]), len(lines)]
    for (_, start, nation), end in zip(heads, ends, strict=False):
        body = (line for line in lines[start:end] if not BUTTONS.fullmatch(line.lower()))
        yield Message(nation, "\n".join(body))


def _nation_in(full_name: str, nations: Collection[str]) -> str:
    """As in "The Republic of Grenadia"."""
    whole = names.to_id(full_name[-120:])
    found = [each for each in nations if whole == each or whole.endswith(f"_of_{each}")]
    return max(found, key=len, default=whole.partition("_of_")[2][:40] or whole[:40])
