"""Full-text search, on the database's own index: FTS5 on SQLite, a tsvector on PostgreSQL.

The services keep the index, since SQLite drops a table's triggers whenever a migration alters it.
"""

import re

from django.db import connection
from django.db.models.expressions import RawSQL

from board import access
from board.models import Post, Thread
from board.threads import terms

MOST_WORDS = 10
LONGEST_QUERY = 200
PHRASE_OR_WORD = re.compile(r'["“„][^"“”]*["“”]|[^\s"“”„]+')
INNERMOST_SPOILER = re.compile("<details>(?:(?!<details>).)*?</details>", re.DOTALL)
STORE = {
    "sqlite": "INSERT OR REPLACE INTO board_search (rowid, words) VALUES (%s, %s)",
    "postgresql": "INSERT INTO board_search VALUES (%s, %s::tsvector) "
    "ON CONFLICT (rowid) DO UPDATE SET words = excluded.words",
}
MATCHES = {
    "sqlite": "board_search MATCH %s",
    "postgresql": "words @@ %s::tsquery",
}


def excerpt(post: Post) -> str:
    html = post.html
    while INNERMOST_SPOILER.search(html):
        html = INNERMOST_SPOILER.sub(" (spoiler) ", html)
    return terms.of_html(html)


def index(post: Post) -> None:
    with connection.cursor() as cursor:
        cursor.execute(STORE[connection.vendor], [post.pk, _row(post)])


def _row(post: Post) -> str:
    return terms.index_row(
        connection.vendor,
        title=post.thread.title if post.number == 1 else "",
        html=post.html,
        thread_id=post.thread_id,
        player_id=post.author_id,
    )


def index_title(thread: Thread) -> None:
    for post in Post.objects.filter(thread=thread.pk, number=1):
        index(post)


def rebuild() -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM board_search")
    for post in Post.objects.select_related("thread").iterator():
        if post.text or post.number == 1:
            index(post)


def phrases_in(query: str) -> list[list[str]]:
    """A word such as T-34 is a phrase too."""
    parts = PHRASE_OR_WORD.findall(query[:LONGEST_QUERY])
    return [phrase for part in parts if (phrase := terms.terms(part))][:MOST_WORDS]


def find(query: str, reader: access.Reader = None, *, skip: int, count: int) -> list[Post]:
    """Posts with all of the words and quoted phrases, newest first."""
    if not (phrases := phrases_in(query)):
        return []
    words = terms.index_query(connection.vendor, phrases)
    post = Post.objects.filter(pk=RawSQL("board_search.rowid", ()), hidden=False)
    is_shown, its_values = access.readable(reader, post).values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT rowid FROM board_search WHERE {MATCHES[connection.vendor]} "
            f"AND EXISTS ({is_shown}) ORDER BY rowid DESC LIMIT %s OFFSET %s",
            [words, *its_values, count, skip],
        )
        found = [pk for (pk,) in cursor.fetchall()]
    return list(
        Post.objects.filter(pk__in=found).select_related("thread", "author").order_by("-pk")
    )
