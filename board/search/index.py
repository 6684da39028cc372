"""Full-text search, on the database's own index: FTS5 on SQLite, a tsvector on PostgreSQL.

The services keep the index, since SQLite drops a table's triggers whenever a migration alters it.
"""

import re
from collections.abc import Iterable
from itertools import islice

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Q

from board.locks import streaming_rows
from board.models import Post, Thread
from board.search import terms

AT_ONCE = 500
INNERMOST_SPOILER = re.compile("<details>(?:(?!<details>).)*?</details>", re.DOTALL)
STORE = {
    "sqlite": "INSERT OR REPLACE INTO board_search (rowid, words) VALUES (%s, %s)",
    "postgresql": "INSERT INTO board_search VALUES (%s, %s::tsvector) "
    "ON CONFLICT (rowid) DO UPDATE SET words = excluded.words",
}


def excerpt(post: Post) -> str:
    html = post.prose
    while INNERMOST_SPOILER.search(html):
        html = INNERMOST_SPOILER.sub(" (spoiler) ", html)
    return terms.of_html(html)


def index(post: Post) -> None:
    index_all([post])


def index_all(posts: Iterable[Post], using: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[using]
    with connection.cursor() as cursor:
        cursor.executemany(STORE[connection.vendor], [_row(connection.vendor, it) for it in posts])


def _row(vendor: str, post: Post) -> tuple[int, str]:
    title = post.thread.title if post.number == 1 else ""
    return post.pk, terms.index_row(
        vendor, title=title, html=post.prose, thread_id=post.thread_id, player_id=post.author_id
    )


def index_title(thread: Thread) -> None:
    for post in Post.objects.filter(thread=thread.pk, number=1):
        index(post)


def rebuild(using: str = DEFAULT_DB_ALIAS) -> None:
    with streaming_rows(using), connections[using].cursor() as cursor:
        cursor.execute("DELETE FROM board_search")
        rows = Post.objects.using(using).filter(~Q(text="") | Q(number=1)).select_related("thread")
        posts = rows.only("number", "author", "hidden", "html", "thread__title").iterator()
        while batch := list(islice(posts, AT_ONCE)):
            index_all(batch, using)
