"""What a player has not read yet, for the links that lead to it."""

from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple, TypeVar

from django.db import connection

from accounts import addresses
from accounts.models import User
from board.models import Forum
from board.models.threads import post_url

# Every list of threads runs it, and the ORM would take twenty times as long to build it.
# A thread that was never opened counts only if it has had a post since the player joined.
UNREAD = """
    SELECT thread.id, thread.forum_id, member.id IS NOT NULL,
        CASE WHEN marker.id IS NULL THEN thread.post_count ELSE COUNT(post.id) END,
        COALESCE(MIN(post.number), 1)
    FROM board_thread thread
    JOIN accounts_user player ON player.id = %s
    LEFT JOIN board_readmarker marker
        ON marker.thread_id = thread.id AND marker.player_id = player.id
    LEFT JOIN board_member member
        ON member.forum_id = thread.forum_id AND member.player_id = player.id
    LEFT JOIN board_post post ON post.thread_id = marker.thread_id
        AND post.number > marker.last_read AND NOT post.hidden AND post.deleted_at IS NULL
    WHERE thread.{column} IN ({ids}) AND NOT thread.hidden AND (
        marker.last_read < thread.post_count
        OR marker.id IS NULL
            AND thread.last_post_at > COALESCE(member.joined_at, player.date_joined)
    )
    GROUP BY thread.id, marker.id, member.id
"""

R = TypeVar("R")


class Unread(NamedTuple):
    posts: int
    url: str


class InThread(NamedTuple):
    forum_id: int
    is_member: bool
    posts: int
    first: int  # the number of the first unread post


def in_threads(
    player: User, column: Literal["id", "forum_id"], ids: Collection[int]
) -> dict[int, InThread]:
    """Those with unread posts, among the threads that have one of `ids` in that column."""
    with connection.cursor() as cursor:
        cursor.execute(
            UNREAD.format(column=column, ids=",".join(["%s"] * len(ids))), [player.pk, *ids]
        )
        found = {pk: InThread(*rest) for pk, *rest in cursor.fetchall()}
    return {pk: it for pk, it in found.items() if it.posts}


def mark(rows: Iterable[R], reader: object, thread_id: str = "pk") -> list[R]:
    """Sets `unread` on each row whose thread has unread posts. The reader may read those."""
    listed: list[Any] = list(rows)
    ids = {getattr(row, thread_id) for row in listed} - {None}
    if ids and isinstance(reader, User):
        found = in_threads(reader, "id", ids)
        for row in listed:
            if it := found.get(pk := getattr(row, thread_id)):
                row.unread = Unread(it.posts, post_url(pk, it.first))
    return listed


def mark_forums(forums: Iterable[Forum], reader: object) -> list[Forum]:
    """Sets `unread` on each campaign that the reader is a member of."""
    forums = list(forums)
    if forums and isinstance(reader, User):
        found = in_threads(reader, "forum_id", [it.pk for it in forums]).values()
        for forum in forums:
            if count := sum(it.posts for it in found if it.is_member and it.forum_id == forum.pk):
                forum.unread = Unread(count, addresses.url("unread", forum.slug))
    return forums
