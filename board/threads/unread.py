"""What a player has not read yet, for the links that lead to it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

from accounts import addresses
from accounts.models import User
from board import sql
from board.models import Forum, Thread
from board.models.threads import post_url

# Every list of threads runs these, and the ORM would take twenty times as long to build them.
# A thread that was never opened counts only if it has had a post since the player joined.
WITH_NEWS = """
    FROM board_thread thread
    JOIN accounts_user player ON player.id = %s
    LEFT JOIN board_readmarker marker
        ON marker.thread_id = thread.id AND marker.player_id = player.id
    LEFT JOIN board_member member
        ON member.forum_id = thread.forum_id AND member.player_id = player.id
    WHERE NOT thread.hidden AND (
        marker.last_read < thread.post_count
        OR marker.id IS NULL
            AND thread.last_post_at > COALESCE(member.joined_at, player.date_joined)
    )
"""
POSTS = """
    FROM board_post post WHERE post.thread_id = thread.id AND post.number > marker.last_read
    AND NOT post.hidden AND post.deleted_at IS NULL
"""
COUNT = f"CASE WHEN marker.id IS NULL THEN thread.post_count ELSE (SELECT COUNT(*) {POSTS}) END"
FIRST = f"CASE WHEN marker.id IS NULL THEN 1 ELSE (SELECT MIN(post.number) {POSTS}) END"
IN_THREADS = f"SELECT thread.id, {COUNT}, {FIRST} {WITH_NEWS} AND thread.{{column}} IN ({{ids}})"
IN_CAMPAIGNS = f"""
    SELECT thread.forum_id, SUM({COUNT}) {WITH_NEWS}
    AND member.id IS NOT NULL AND thread.forum_id IN ({{ids}}) GROUP BY thread.forum_id
"""

R = TypeVar("R")


class Unread(NamedTuple):
    posts: int
    url: str


class InThread(NamedTuple):
    posts: int
    first: int  # the number of the first unread post


def in_threads(
    player: User, column: Literal["id", "forum_id"], ids: Collection[int]
) -> dict[int, InThread]:
    """Those with unread posts, among the threads that have one of `ids` in that column."""
    rows = _rows(IN_THREADS, player, ids, column=column)
    return {pk: InThread(posts, first) for pk, posts, first in rows if posts}


def _rows(query: str, player: User, ids: Collection[int], column: str = "") -> list[Any]:
    return sql.rows(query.format(column=column, ids=sql.blanks(len(ids))), [player.pk, *ids])


def mark(rows: Iterable[R], reader: object, thread_id: str = "pk") -> list[R]:
    """Sets `unread` on each row whose thread has unread posts. The reader may read those."""
    listed: list[Any] = list(rows)
    ids = {getattr(row, thread_id) for row in listed} - {None}
    if ids and isinstance(reader, User):
        _set_on(listed, in_threads(reader, "id", ids), thread_id)
    return listed


def _set_on(rows: Iterable[Any], found: Mapping[int, InThread], thread_id: str = "pk") -> None:
    for row in rows:
        if it := found.get(pk := getattr(row, thread_id)):
            row.unread = Unread(it.posts, post_url(pk, it.first))


def mark_campaign(forum: Forum, threads: Iterable[Thread], reader: object) -> None:
    """As `mark` for some of its threads and `mark_forums` for itself, with one query."""
    if isinstance(reader, User):
        _set_on(threads, found := in_threads(reader, "forum_id", [forum.pk]))
        if found and reader.pk in forum.members_by_id:
            _set_on_forum(forum, sum(it.posts for it in found.values()))


def _set_on_forum(forum: Forum, count: int) -> None:
    forum.unread = Unread(count, addresses.url("unread", forum.slug))


def mark_forums(forums: Iterable[Forum], reader: object) -> list[Forum]:
    """Sets `unread` on each campaign that the reader is a member of."""
    forums = list(forums)
    if forums and isinstance(reader, User):
        counts = dict(_rows(IN_CAMPAIGNS, reader, [it.pk for it in forums]))
        for forum in forums:
            if count := int(counts.get(forum.pk, 0)):
                _set_on_forum(forum, count)
    return forums
