"""How far each player has read, and what they follow."""

from contextlib import nullcontext

from django.db.models import Exists, Q

from accounts.models import User
from board import sql
from board.locks import unless_busy, write_unless_busy
from board.models import Notification, ReadMarker, Thread

# Each page with a new post runs these.
MOVE_ON = """
    UPDATE board_readmarker SET last_read = %s, was_told = FALSE WHERE id = %s AND last_read <= %s
"""
UNREAD = """
    SELECT id, (SELECT number FROM board_post WHERE id = post_id) FROM board_notification
    WHERE player_id = %s AND thread_id = %s AND NOT is_read AND NOT returns_text
"""


def mark_read(
    player: User, thread: Thread, number: int, marker: ReadMarker | None, *, first: int = 1
) -> range:
    """Marks posts `first` to `number` as read. Returns the range of earlier, unread posts.

    The marker does not move past unread posts. It is written only if it changes.
    """
    number = min(number, thread.post_count)
    skipped = range(marker.last_read + 1 if marker else 1, first)
    last_read = skipped.start - 1 if skipped else max(number, skipped.start - 1)
    if marker is None:
        new = ReadMarker(player=player, thread=thread, last_read=last_read)
        with unless_busy():
            ReadMarker.objects.bulk_create([new], ignore_conflicts=True)
    elif last_read > marker.last_read or marker.was_told:
        write_unless_busy(MOVE_ON, [last_read, marker.pk, last_read])
    is_rereading = marker and number <= marker.last_read and number < thread.post_count
    has_any = player.has_unread_notifications and thread.may_have_unread_notifications
    if has_any and not is_rereading:
        _clear_notifications(player, thread, range(first, number + 1), last_read)
    return skipped


def _clear_notifications(player: User, thread: Thread, shown: range, last_read: int) -> None:
    """One about no particular post is cleared by the thread's last post."""
    rows = sql.rows(UNREAD, [player.pk, thread.pk])
    numbers = {pk: number or thread.post_count for pk, number in rows}
    if seen := [pk for pk, number in numbers.items() if number in shown or number <= last_read]:
        mark_notifications_read(player, Q(pk__in=seen))


def mark_notifications_read(player: User, which: Q, *, may_skip: bool = True) -> None:
    unread = Notification.objects.filter(player=player.pk, is_read=False)
    with unless_busy() if may_skip else nullcontext():
        unread.filter(which).update(is_read=True)
        player.has_unread_notifications = unread.exists()
        if not player.has_unread_notifications:
            User.objects.filter(pk=player.pk).update(has_unread_notifications=Exists(unread))


def follow(*, player: User, thread: Thread, following: bool) -> None:
    player.markers.update_or_create(
        thread=thread, defaults={"following": following, "was_told": False}
    )
