"""Who belongs to a forum. The caller holds the forum's row, and has checked who is asking."""

from datetime import datetime

from django.db.models import Q

from accounts.models import User
from board import stored_tasks
from board.models import Forum, Notification
from board.notifications import notify


def add(forum: Forum, player: User) -> None:
    forum.members.create(player=player)
    _changed(forum)


def set_narrating(forum: Forum, player: User, since: datetime | None) -> None:
    forum.members.filter(player=player).update(narrates_since=since)
    _changed(forum)


def remove(forum: Forum, player: User) -> None:
    forum.members.filter(player=player).delete()
    stored_tasks.expire([player.pk])
    player.markers.filter(thread__forum=forum).update(following=False)
    notify.withdraw(player.notifications.filter(forum=forum))
    _changed(forum)


def set_members_only(forum: Forum, members_only: bool) -> None:
    """Also deletes non-members' notifications, which contain titles. The caller saves the forum."""
    forum.members_only = members_only
    if members_only:
        may_read = Q(player__in=list(forum.members_by_id)) | Q(player__is_staff=True)
        notify.withdraw(Notification.objects.filter(forum=forum).exclude(may_read))


def players(forum: Forum, *, narrators: bool = False) -> list[User]:
    ids = [each.player_id for each in forum.narrators] if narrators else list(forum.members_by_id)
    return list(User.objects.filter(pk__in=ids))


def _changed(forum: Forum) -> None:
    vars(forum).pop("members_by_id", None)
