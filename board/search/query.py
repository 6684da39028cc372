"""Finding the posts that match a search, among those that the reader may see."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import or_

from django.db import connection
from django.db.models import BooleanField, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.lookups import IsNull

from accounts.models import User
from board import access, blocking, personas, site_cache
from board.models import Forum, Post, SearchRow, Seat, Thread
from board.search import terms

Name = tuple[str, int, tuple[str, object]]

MOST_WORDS, MOST_NAMES = 10, 20
LONGEST_QUERY = 200
LATEST_POSTS = 2000
PHRASE_OR_WORD = re.compile(r'["“„][^"“”]*["“”]|[^\s"“”„]+')


MATCHES = {
    "sqlite": "board_search MATCH %s",
    "postgresql": "words @@ %s::tsquery",
}


def phrases_in(query: str) -> list[list[str]]:
    """Splits a query into phrases. A word such as T-34 is a phrase of two terms."""
    parts = PHRASE_OR_WORD.findall(query[:LONGEST_QUERY])
    return [phrase for part in parts if (phrase := terms.terms(part))][:MOST_WORDS]


def find_posts(
    query: str,
    reader: access.Reader = None,
    *,
    skip: int,
    count: int,
    author: str = "",
    within: Forum | Thread | None = None,
) -> list[Post]:
    """Posts with all of the words and quoted phrases, newest first."""
    wanted = [phrases] if (phrases := phrases_in(query)) else []
    post = Post.objects.filter(pk=OuterRef("pk"))
    post = post.filter(Q(hidden=False, deleted_at=None) | Q(number=1))  # which has the title
    if author:
        players, theirs = _author_filter(author)
        if not players:
            return []
        post = post.filter(theirs)
        wanted = [[*each, [terms.by_player(pk)]] for pk in players for each in wanted or [[]]]
    elif blocked := blocking.blocked_by(reader):
        post = post.exclude(author__in=blocked)
    if isinstance(within, Thread):
        post = post.filter(thread=within)  # which lets PostgreSQL start from the thread
        wanted = [[*each, [terms.in_thread(within.pk)]] for each in wanted]
    elif within:
        post = post.filter(thread__forum=within)
    if not wanted:
        return []
    words = terms.index_query(connection.vendor, wanted)
    rows = SearchRow.objects.filter(RawSQL(MATCHES[connection.vendor], [words], BooleanField()))
    shown = access.readable(reader, post)
    if skip or within:
        rows = rows.filter(Exists(shown))
    else:  # given EXISTS, PostgreSQL may check every post for the few that have a rare word
        rows = rows.filter(IsNull(Subquery(shown.order_by().values("pk")), False))
    is_narrow = isinstance(within, Thread) or bool(within and within.has_members)
    found = _newest(rows, slice(skip, skip + count), is_narrow=is_narrow)
    posts = Post.objects.filter(pk__in=found).select_related("thread", "author", "seat")
    return list(posts.order_by("-pk"))


def _newest(rows: QuerySet[SearchRow], page: slice, *, is_narrow: bool) -> list[int]:
    """Left to itself, PostgreSQL walks back through every post for a rare word.

    So it walks only the latest posts. If they do not fill the page, it uses the index of words.
    A search of one thread or campaign seldom finds its page among them, and so does not try.
    """
    ids = rows.values_list("pk", flat=True)
    if connection.vendor == "sqlite":
        return list(ids.order_by("-pk")[page])
    if not is_narrow:
        last = Subquery(SearchRow.objects.order_by("-pk").values("pk")[:1])
        found = list(ids.filter(pk__gt=last - LATEST_POSTS).order_by("-pk")[page])
        if len(found) == page.stop - page.start:
            return found
    return list(ids.order_by((F("pk") + 0).desc())[page])


def _author_filter(name: str) -> tuple[set[int], Q]:
    """The ids of the players who use such a name or persona, and a filter for their posts.

    Databases ignore no accents, so Python compares the names.
    """
    wanted = terms.unaccented(name.removeprefix("@"))
    newest_seat = Subquery(Seat.objects.order_by("-pk").values("pk")[:1])
    version = User.objects.order_by("-pk").values_list("pk", newest_seat, site_cache.VERSION)[:1]
    names = site_cache.cached("authors", _unaccented_names, list(version))
    found = [each for each in names if wanted in each[0]]
    # Only a player's own name hides longer ones. A sheet's may be secret, and so changes nothing.
    exact = [it for it in found if it[0] == wanted and it[2][0] == "author"]
    best = (exact or sorted(found, key=lambda each: len(each[0])))[:MOST_NAMES]
    theirs = reduce(or_, (Q(lookup) for *_, lookup in best), Q(pk__in=[]))
    return {player for _, player, _ in best}, theirs


def _unaccented_names() -> list[Name]:
    return [(terms.unaccented(name), pk, lookup) for name, pk, lookup in _names()]


def _names() -> Iterator[Name]:
    """Every name that posts are signed with, its player's id, and the lookup for those posts."""
    for name, pk in User.objects.filter(is_active=True).values_list("username", "pk"):
        yield name, pk, ("author", pk)
    for name, owner, key in personas.every():
        yield name, owner, ("persona", key)
    for name, player in Seat.objects.order_by().values_list("name", "player").distinct():
        yield name, player, ("seat__name", name)
