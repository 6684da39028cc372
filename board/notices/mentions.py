"""Whom a post names with an @."""

import re
from itertools import takewhile

from accounts.models import User, is_name_letter, player_called

MOST_MENTIONS = 10
AT_A_WORD = re.compile(r"(?<![\w@/])@([^\s@]{1,150})")
QUOTATION_MARK = re.compile("(</?blockquote>)")


def mentioned_in(html: str) -> list[User]:
    """Names inside a quotation are somebody else's mention, and have been told already."""
    words, depth = [], 0
    for part in QUOTATION_MARK.split(html):
        depth += {"<blockquote>": 1, "</blockquote>": -1}.get(part, 0)
        words += [] if depth else AT_A_WORD.findall(part)
    first = list(dict.fromkeys(words))[: 10 * MOST_MENTIONS]
    names = dict.fromkeys("".join(takewhile(is_name_letter, w)).rstrip(".+-") for w in first)
    return [player for name in list(names)[:MOST_MENTIONS] if (player := player_called(name))]
