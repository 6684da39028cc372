"""Whom a post names, with an @ or by quoting them."""

import re
from collections.abc import Iterable
from html import unescape
from itertools import takewhile

from accounts.models import is_name_letter

MOST_MENTIONS = 10
# A slash comes before an @ in some addresses, so it counts only after a mention: "@ann/@bo".
AT_WORDS = re.compile(r"(?<![\w@/])@([^\s@]{1,150}(?:(?<=/)@[^\s@]{1,150})*)")
QUOTATION_MARK = re.compile("(</?blockquote>)")
CODE = re.compile("<code>.*?</code>", re.DOTALL)
CREDIT = re.compile("<cite>Quoting ([^<]*)</cite>")


def named_in(html: str) -> tuple[set[str], set[str]]:
    """The names mentioned and the names quoted. Names inside a quotation are ignored."""
    words, speakers, depth = list[str](), [], 0
    for part in QUOTATION_MARK.split(CODE.sub(" ", html)):
        depth += {"<blockquote>": 1, "</blockquote>": -1}.get(part, 0)
        if depth == 0:
            words += (word for run in AT_WORDS.findall(part) for word in run.split("@"))
        elif depth == 1 and (credit := CREDIT.match(part)):
            speakers.append(unescape(credit[1]))
    first = list(dict.fromkeys(words))[: 10 * MOST_MENTIONS]
    names = ("".join(takewhile(is_name_letter, word)).rstrip(".+-") for word in first)
    return _first_few(names), _first_few(speakers)


def _first_few(names: Iterable[str]) -> set[str]:
    return set(list(dict.fromkeys(names))[:MOST_MENTIONS])
