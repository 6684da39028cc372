"""Searches for the legal posts that cost most, and prints them as JSON."""

import gzip
import json
import time
from itertools import product

from hypothesis import HealthCheck, given, settings, target
from hypothesis import strategies as st

from accounts.models import player_called
from board import markup
from board.markup.html import MOST_TAGS
from board.markup.parser import LONGEST_POST
from board.notifications.mentions import named_in
from board.referee import Refusal
from board.search import terms
from board.threads import quotations

KEPT = 4  # of the slowest, and of the largest
SHARES = (1, 0.8, 0.65, 0.49, 0.3)
PIECES = [
    *(form % name for name in markup.POST.tags for form in ("[%s]", "[/%s]", "[%s=")),
    *("[color=#1a2]", "[size=150]", "[nation=a]", "[url=a.b]", "[quote=a]", "[list=1]"),
    *("]", "[", '"', "&", "<", "\n", "\n  ", "\t", " ", "@", "a", "x.", "(", "-", "/", ":"),
    *("http://", "www.a.bc ", "https://a.bc/", "é", "東", "\u0301", "ß", "😀"),
]
KNOWN = [
    ("[url]" * 20 + "/wombat ", '"'),
    ("", "[td="),
    ("[table]", "a\n"),
    ("", "[td=[a]"),
    ("", "[quote="),
    ("[table][tr]", "[td]123456"),
    ("", "[nation=abc]"),
    ("", "https://a.bc/(d) "),
    ("", "東"),
    ("", "😀"),
    ("", "&"),
    ("", "a\n"),
]
runs = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
costs: dict[str, tuple[float, int]] = {}


def filled(start: str, unit: str, rest: str = "a ", share: float = 1) -> str:
    """That share of as many of `unit` as the limits could allow, and then `rest`."""
    times = (
        (MOST_TAGS - _tags_in(start)) // _tags_in(unit)
        if _tags_in(unit)
        else LONGEST_POST // len(unit)
    )
    return (start + unit * int(times * share) + rest * LONGEST_POST)[: LONGEST_POST - 8]


def _tags_in(text: str) -> int:
    tags = markup.POST.tokens(text)[1:]
    return max(len(tags), 2 * sum(not tag.is_end for tag in tags))


def weigh(text: str) -> float:
    began = time.process_time()
    try:
        html = markup.POST.render(f"{text} 1000000")  # the benchmark numbers each one
    except Refusal:
        return 0
    terms.terms(terms.of_html(html))
    for name in named_in(html)[0]:
        player_called(name)
    quotations.source_ids(text)
    gzip.compress(html.encode(), 6)
    costs[text] = time.process_time() - began, len(html.encode())
    return costs[text][0]


@settings(max_examples=1500, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(runs, runs.filter(bool), runs.filter(bool), st.sampled_from(SHARES))
def search(start: str, unit: str, rest: str, share: float) -> None:
    target(weigh(filled(start, unit, rest, share)))


if __name__ == "__main__":
    for (start, unit), share in product(KNOWN, SHARES):
        weigh(filled(start, unit, share=share))
    search()
    for suspect in sorted(costs, key=lambda text: costs[text][0])[-50:]:
        weigh(suspect)  # again, since the first time may have been noise
    worst = (sorted(costs, key=lambda text: costs[text][by])[-KEPT:] for by in (0, 1))
    print(json.dumps(list({text for some in worst for text in some})))
