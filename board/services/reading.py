"""How far each player has read, and what they follow."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from django.db.models import Count, Min, Q

from accounts.models import User
from board.models import Post, ReadMarker, Thread


def mark_read(player: User, thread: Thread, number: int, marker: ReadMarker | None) -> None:
    """Writes only when there is news, so that rereading costs nothing."""
    number = min(number, thread.post_count)
    if marker is None:
        new = ReadMarker(player=player, thread=thread, last_read=number)
        ReadMarker.objects.bulk_create([new], ignore_conflicts=True)
    elif number > marker.last_read:
        ReadMarker.objects.filter(pk=marker.pk, last_read__lt=number).update(last_read=number)


def mark_notices_read(player: User) -> None:
    User.objects.filter(pk=player.pk).update(has_unread_notices=False)
    player.has_unread_notices = False
    player.notices.filter(is_read=False).update(is_read=True)


def follow(*, player: User, thread: Thread, following: bool) -> None:
    now_read = {"following": following, "last_read": thread.post_count}
    player.markers.update_or_create(thread=thread, defaults=now_read)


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
    unread = Post.objects.filter(reduce(or_, behind, Q(pk__in=[])), hidden=False)
    counts = unread.values_list("thread").annotate(Count("pk"), Min("number"))
    news = {thread_id: (count, first) for thread_id, count, first in counts}
    for thread in threads:
        if thread.pk in news:
            count, first = news[thread.pk]
            thread.news = {"label": f"{count} new", "url": thread.post_url(first)}
        elif thread.pk not in read and thread.last_post_at > player.date_joined:
            thread.news = {"label": "New", "url": thread.post_url(1)}
    return threads
