"""Threads that a moderator has put on the home page, until they expire or are dismissed."""

from collections.abc import Collection
from datetime import timedelta

from accounts.models import User
from board import access, permissions
from board.models import Post, Thread
from board.notifications import discord
from board.notifications.discord import ForDiscord
from board.referee import NotAllowed
from board.search import index
from board.time import now


def current(reader: access.Reader, dismissed: Collection[int] = ()) -> list[Post]:
    """The first post of each announcement. `dismissed` comes from a visitor's cookie."""
    announced = Thread.objects.filter(announced_until__gt=now(), hidden=False).order_by()
    if not (ids := set(announced.values_list("pk", flat=True)) - set(dismissed)):
        return []
    posts = Post.objects.filter(thread__in=ids, number=1, hidden=False, deleted_at=None)
    if isinstance(reader, User):
        posts = posts.exclude(thread__in=reader.markers.filter(dismissed=True).values("thread"))
    return list(access.readable(reader, posts).select_related("thread", "author").order_by("-pk"))


def dismiss(*, player: User, thread: Thread) -> None:
    player.markers.update_or_create(thread=thread, defaults={"dismissed": True})


def announce(*, moderator: User, thread: Thread, days: int) -> None:
    """Announces the thread for `days`. Zero ends the announcement."""
    if not moderator.is_moderator or thread.author.outranks(moderator):
        raise NotAllowed("That is for a moderator, and the governor's threads are the governor's.")
    permissions.check_may_write(moderator, days)
    until = now() + timedelta(days=days) if days else None
    was_announced = thread.announced_until and thread.announced_until > now()
    Thread.objects.filter(pk=thread.pk).update(announced_until=until)
    first = access.readable(None, thread.posts.filter(number=1)).first()
    if first and days and not was_announced and discord.wants(ForDiscord.ANNOUNCEMENTS):
        discord.show(thread.title, index.excerpt(first), thread.get_absolute_url())
