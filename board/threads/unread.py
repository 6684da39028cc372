"""What a player has not read yet, for the links that lead to it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count, F, FilteredRelation, Min, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from accounts import addresses
from accounts.models import User
from board.models import Forum, Post, Thread
from board.models.threads import post_url

R = TypeVar("R")


class Unread(NamedTuple):
    posts: int
    url: str


class InThread(NamedTuple):
    forum_id: int
    posts: int
    first: int  # the number of the first unread post


def in_threads(player: User, threads: QuerySet[Thread]) -> dict[int, InThread]:
    """A thread that was never opened counts only if it has had a post since the player joined."""
    threads = threads.alias(
        own_marker=FilteredRelation("markers", condition=Q(markers__player=player.pk)),
        member=FilteredRelation("forum__members", condition=Q(forum__members__player=player.pk)),
    )
    joined = Coalesce("member__joined_at", Value(player.date_joined))
    is_behind = Q(own_marker__last_read__lt=F("post_count"))
    is_new = Q(own_marker__pk=None, last_post_at__gt=joined)
    rows = threads.filter(is_behind | is_new, hidden=False).values_list(
        "pk", "forum", "post_count", "own_marker__pk"
    )
    found = {pk: InThread(forum, count, 1) for pk, forum, count, marker in rows if not marker}
    if behind := {pk: forum for pk, forum, _, marker in rows if marker}:
        posts = Post.objects.filter(
            thread__in=behind,
            thread__markers__player=player.pk,
            number__gt=F("thread__markers__last_read"),
            hidden=False,
            deleted_at=None,
        )
        counts = posts.values_list("thread").annotate(Count("pk"), Min("number"))
        found |= {pk: InThread(behind[pk], count, first) for pk, count, first in counts}
    return found


def mark(rows: Iterable[R], reader: object, thread_id: str = "pk") -> list[R]:
    """Sets `unread` on each row whose thread has unread posts. The reader may read those."""
    listed: list[Any] = list(rows)
    ids = {getattr(row, thread_id) for row in listed} - {None}
    if ids and isinstance(reader, User):
        found = in_threads(reader, Thread.objects.filter(pk__in=ids))
        for row in listed:
            if it := found.get(pk := getattr(row, thread_id)):
                row.unread = Unread(it.posts, post_url(pk, it.first))
    return listed


def mark_forums(forums: Iterable[Forum], reader: object) -> list[Forum]:
    """Sets `unread` on each campaign that the reader is a member of."""
    forums = list(forums)
    if forums and isinstance(reader, User):
        own = Thread.objects.filter(forum__in=reader.memberships.values("forum"))
        found = in_threads(reader, own.filter(forum__in=[it.pk for it in forums])).values()
        for forum in forums:
            if count := sum(it.posts for it in found if it.forum_id == forum.pk):
                forum.unread = Unread(count, addresses.url("unread", forum.slug))
    return forums
