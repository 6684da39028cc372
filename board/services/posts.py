"""Starting threads and posting in them."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction

from accounts.models import User
from board import markup, restrictions
from board.models import Forum, Post, Thread
from board.referee import Refusal
from board.time import now

MINUTE = timedelta(minutes=1)


@transaction.atomic
def start_thread(*, player: User, forum: Forum, title: str, text: str) -> Post:
    thread = Thread.objects.create(forum=forum, title=title, author=player)
    return reply(player=player, thread_id=thread.pk, text=text)


@transaction.atomic
def reply(*, player: User, thread_id: int, text: str) -> Post:
    """Talk: a post with no move, which in a fight is out of character."""
    thread = lock(thread_id)
    if not text:
        raise Refusal("Write something first.")
    check_unlocked(thread)
    check_may_post(player, text)
    if player.posts.filter(created_at__gt=now() - MINUTE, thread=thread, text=text).exists():
        raise Refusal("You have just posted this, so it was not posted again.")
    return add_post(thread, kind=Post.Kind.TALK, author=player, text=text)


def lock(thread_id: int) -> Thread:
    """Posts and log entries are both numbered under this one lock."""
    return Thread.objects.select_for_update(no_key=True).get(pk=thread_id)


def check_unlocked(thread: Thread) -> None:
    if thread.locked:
        raise Refusal("A moderator has locked this thread.")


def check_may_post(player: User, text: str) -> None:
    if text:
        restrictions.check_may_write(player)
    limit = settings.POSTS_PER_MINUTE
    if player.posts.filter(created_at__gt=now() - MINUTE).count() >= limit:
        raise Refusal(f"A player makes at most {limit} posts a minute. Wait a moment.")


def touch(thread: Thread) -> None:
    """Tell open pages of a change that made no post. The caller holds the lock."""
    thread.version += 1
    thread.save(update_fields=["version"])


def add_post(
    thread: Thread, *, kind: Post.Kind, author: User | None, text: str, seat_id: int | None = None
) -> Post:
    """The caller holds the thread's lock, and has checked who may post."""
    html = markup.render(text)
    thread.post_count += 1
    thread.version += 1
    thread.last_post_at = now()
    thread.save(update_fields=["post_count", "version", "last_post_at"])
    return thread.posts.create(
        number=thread.post_count,
        version=thread.version,
        kind=kind,
        author=author,
        seat_id=seat_id,
        text=text,
        html=html,
    )
