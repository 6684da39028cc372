"""A player's notifications, with those about one thread under one heading."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import BigIntegerField, Case, Count, F, Max, Q, QuerySet, When

from accounts.models import User
from board.models import Notification

# One that returns a player's unposted text always stands alone, so that it is seen.
IS_GROUPED = Q(thread__isnull=False) & ~Notification.RETURNS_TEXT
KEY = Case(When(IS_GROUPED, then=F("thread")), default=-F("pk"), output_field=BigIntegerField())


@dataclass
class Group:
    latest: Notification
    size: int
    also_new: dict[str, Notification] = field(default_factory=dict)  # one for each wording

    @property
    def thread_id(self) -> int | None:
        return self.latest.thread_id


def newest_first(player: User) -> QuerySet[Any, Any]:
    """Each group's `size`, and the id of its `latest` notification."""
    groups = player.notifications.values(key=KEY)
    return groups.annotate(latest=Max("pk"), size=Count("pk")).order_by("-latest")


def load(player: User, rows: Iterable[dict[str, int]]) -> list[Group]:
    sizes = {row["latest"]: row["size"] for row in rows}
    groups = [Group(it, sizes[it.pk]) for it in player.notifications.filter(pk__in=sizes)]
    by_thread = {it.thread_id: it for it in groups if it.size > 1}
    unread = player.notifications.filter(IS_GROUPED, thread__in=by_thread, is_read=False)
    for notification in unread if player.has_unread_notifications else ():
        group = by_thread[notification.thread_id]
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
