"""How far each player has read, and what they follow."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from django.db.models import Count, Exists, Min, Q

from accounts.models import User
from board.locks import unless_busy
from board.models import Notification, Post, ReadMarker, Thread


def mark_read(
    player: User, thread: Thread, number: int, marker: ReadMarker | None, *, first: int = 1
) -> range:
    """Marks posts `first` to `number` as read. Returns the range of earlier, unread posts.

    The marker does not move past unread posts. It is written only if it changes.
    """
    number = min(number, thread.post_count)
    skipped = range(marker.last_read + 1 if marker else 1, first)
    if marker is None:
        new = ReadMarker(player=player, thread=thread, last_read=0 if skipped else number)
        with unless_busy():
            ReadMarker.objects.bulk_create([new], ignore_conflicts=True)
        return skipped
    last_read = marker.last_read if skipped else max(number, marker.last_read)
    if last_read > marker.last_read or marker.was_told:
        unchanged = ReadMarker.objects.filter(pk=marker.pk, last_read__lte=last_read)
        with unless_busy():
            unchanged.update(last_read=last_read, was_told=False)
    return skipped


def mark_notifications_read(player: User, shown: Iterable[Notification]) -> None:
    unread = player.notifications.filter(is_read=False)
    these = unread.filter(pk__in=[each.pk for each in shown])
    with unless_busy():
        these.update(is_read=True)
        User.objects.filter(pk=player.pk).update(has_unread_notifications=Exists(unread))
    player.refresh_from_db(fields=["has_unread_notifications"])


def follow(*, player: User, thread: Thread, following: bool) -> None:
    player.markers.update_or_create(
        thread=thread, defaults={"following": following, "was_told": False}
    )


def with_news(threads: Iterable[Thread], player: object) -> list[Thread]:
    """Sets `news` on each thread that has posts this player has not seen."""
    threads = list(threads)
    if not isinstance(player, User):
        return threads
    read = dict(player.markers.filter(thread__in=threads).values_list("thread", "last_read"))
    behind = [
        Q(thread=t, number__gt=read[t.pk])
        for t in threads
        if read.get(t.pk, t.post_count) < t.post_count
    ]
    unread = Post.objects.filter(reduce(or_, behind, Q(pk__in=[])), hidden=False, deleted_at=None)
    counts = unread.values_list("thread").annotate(Count("pk"), Min("number"))
    news = {thread_id: (count, first) for thread_id, count, first in counts}
    for thread in threads:
        if thread.pk in news:
            count, first = news[thread.pk]
            thread.news = {"label": f"{count} new", "url": thread.post_url(first)}
        elif thread.pk not in read and thread.last_post_at > player.date_joined:
            thread.news = {"label": "New", "url": thread.post_url(1)}
    return threads
