"""Finding the posts that match a search, among those that the reader may see."""

import re

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from accounts.models import player_called
from board import access, personas
from board.models import Forum, Post, Seat, Thread
from board.search import terms

MOST_WORDS = 10


LONGEST_QUERY = 200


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
    post = Post.objects.filter(pk=RawSQL("board_search.rowid", ()), hidden=False)
    post = post.filter(Q(deleted_at=None) | Q(number=1))  # a first post holds the title
    if author:
        players, theirs = _author_filter(author)
        if not players:
            return []
        post = post.filter(theirs)
        wanted = [[*each, [terms.by_player(pk)]] for pk in players for each in wanted or [[]]]
    if isinstance(within, Thread):
        wanted = [[*each, [terms.in_thread(within.pk)]] for each in wanted]
    elif within:
        post = post.filter(thread__forum=within)
    if not wanted:
        return []
    is_shown, params = access.readable(reader, post).values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT rowid FROM board_search WHERE {MATCHES[connection.vendor]} "
            f"AND EXISTS ({is_shown}) ORDER BY rowid DESC LIMIT %s OFFSET %s",
            [terms.index_query(connection.vendor, wanted), *params, count, skip],
        )
        found = [pk for (pk,) in cursor.fetchall()]
    posts = Post.objects.filter(pk__in=found).select_related("thread", "author", "seat")
    return list(posts.order_by("-pk"))


def _author_filter(name: str) -> tuple[set[int], Q]:
    """The ids of the players who use this name or persona, and a filter for their posts."""
    players, theirs = set(), Q(pk__in=[])
    if player := player_called(name.removeprefix("@")):
        players, theirs = {player.pk}, Q(author=player)
    for sheet in personas.called(name):
        players |= {sheet.owner_id, *sheet.seats.values_list("player", flat=True)}
        theirs |= Q(persona=personas.key_of(sheet)) | Q(seat__in=sheet.seats.values("pk"))
    if not players:  # a creature, or a name since changed
        players = set(Seat.objects.filter(name__iexact=name).values_list("player", flat=True))
        theirs = Q(seat__name__iexact=name)
    return players, theirs
