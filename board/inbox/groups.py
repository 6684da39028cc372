"""A player's notifications, with those about one thread under one heading."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from board.models import Notification

# One that returns a player's unposted text always stands alone, so that it is seen.
IS_GROUPED = Q(thread__isnull=False, returns_text=False)
LATER = Notification.objects.filter(
    IS_GROUPED, player=OuterRef("player"), thread=OuterRef("thread"), pk__gt=OuterRef("pk")
)
LATEST = Notification.objects.filter(~IS_GROUPED | ~Exists(LATER)).order_by("-pk")


@dataclass
class Group:
    latest: Notification
    size: int = 1
    also_new: dict[str, Notification] = field(default_factory=dict)  # one for each wording

    @property
    def thread_id(self) -> int | None:
        return self.latest.thread_id


def newest_first(player: User) -> QuerySet[Notification]:
    """The latest notification of each group."""
    return LATEST.filter(player=player.pk)


def load(player: User, latest: Iterable[Notification]) -> list[Group]:
    groups = [Group(it) for it in latest]
    by_thread = {it.thread_id: it for it in groups if it.thread_id and not it.latest.returns_text}
    grouped = player.notifications.filter(IS_GROUPED, thread__in=by_thread)
    for thread_id, size in grouped.values_list("thread").annotate(Count("pk")):
        by_thread[thread_id].size = size
    # Asked to sort them, SQLite would read all of the player's notifications.
    unread = grouped.filter(is_read=False).order_by() if player.has_unread_notifications else ()
    for notification in sorted(unread, key=lambda it: -it.pk):
        group = by_thread[notification.thread_id or 0]
        if notification.text != group.latest.text:
            group.also_new.setdefault(notification.text, notification)
    return groups


def shown_in(groups: Iterable[Group]) -> Q:
    """A filter for the notifications that these groups stand for."""
    ids, threads = set(), set()
    for group in groups:
        ids.add(group.latest.pk)
        threads.add(group.thread_id if group.size > 1 else None)
    return Q(pk__in=ids) | (IS_GROUPED & Q(thread__in=threads - {None}))
