"""Threads that a moderator has put on the home page, until they expire or are dismissed."""

from collections.abc import Collection

from accounts.models import User
from board import access
from board.models import Post, Thread
from board.referee import NotAllowed
from board.time import now


def current(reader: access.Reader, dismissed: Collection[int] = ()) -> list[Post]:
    """The first post of each. A visitor's browser says which they have `dismissed`."""
    threads = Thread.objects.filter(announced_until__gt=now(), hidden=False).exclude(
        pk__in=dismissed
    )
    if isinstance(reader, User):
        threads = threads.exclude(pk__in=reader.markers.filter(dismissed=True).values("thread"))
    posts = Post.objects.filter(thread__in=threads, number=1, hidden=False)
    return list(access.readable(reader, posts).select_related("thread", "author").order_by("-pk"))


def dismiss(*, player: User, thread: Thread) -> None:
    player.markers.update_or_create(thread=thread, defaults={"dismissed": True})


def end(*, moderator: User, thread: Thread) -> None:
    if not (
        moderator.is_moderator
        and (moderator == thread.author or not thread.author.outranks(moderator))
    ):
        raise NotAllowed("An officer ends an officer's announcement, and the governor anyone's.")
    Thread.objects.filter(pk=thread.pk).update(announced_until=None)
