"""Full-text search, on the database's own index: FTS5 on SQLite, a tsvector on PostgreSQL.

The services keep the index, since SQLite drops a table's triggers whenever a migration alters it.
"""

import re

from django.db import DEFAULT_DB_ALIAS, connections

from board.locks import streaming_rows
from board.models import Post, Thread
from board.search import terms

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


def index(post: Post, using: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[using]
    row = terms.index_row(
        connection.vendor,
        title=post.thread.title if post.number == 1 else "",
        html=post.prose,
        thread_id=post.thread_id,
        player_id=post.author_id,
    )
    with connection.cursor() as cursor:
        cursor.execute(STORE[connection.vendor], [post.pk, row])


def index_title(thread: Thread) -> None:
    for post in Post.objects.filter(thread=thread.pk, number=1):
        index(post)


def rebuild(using: str = DEFAULT_DB_ALIAS) -> None:
    with streaming_rows(using), connections[using].cursor() as cursor:
        cursor.execute("DELETE FROM board_search")
        for post in Post.objects.using(using).select_related("thread").iterator():
            if post.text or post.number == 1:
                index(post, using)
