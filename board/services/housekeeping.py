"""A moderator's rulings on posts and threads."""

from django.db import transaction

from accounts.models import User
from board import games
from board.models import Forum, Match, Post, Thread
from board.referee import Refusal
from board.services import log, posts, rulings
from board.time import now


@transaction.atomic
def set_hidden(*, moderator: User, post: Post, hidden: bool, reason: str) -> None:
    """Only the prose is hidden. A move stays, and so does its slip."""
    thread = posts.lock(post.thread_id)
    rulings.issue(
        moderator=moderator,
        summary=f"Post № {post.number} is {'hidden' if hidden else 'restored'}",
        reason=reason,
        about=post,
        thread=thread,
        against=post.author,
        reversal={"post": post.pk} if hidden else {},
    )
    mark_hidden(thread, post.pk, hidden)


def mark_hidden(thread: Thread, post_id: int, hidden: bool) -> None:
    if not thread.posts.filter(pk=post_id, hidden=not hidden).update(
        hidden=hidden, version=thread.version
    ):
        raise Refusal(f"That post is already {'hidden' if hidden else 'on show'}.")


def set_locked(*, moderator: User, thread: Thread, locked: bool, reason: str) -> None:
    _change(moderator, thread, "locked", locked, "locked" if locked else "unlocked", reason)


def set_pinned(*, moderator: User, thread: Thread, pinned: bool, reason: str) -> None:
    _change(moderator, thread, "pinned", pinned, "pinned" if pinned else "unpinned", reason)


def move(*, moderator: User, thread: Thread, forum: Forum, reason: str) -> None:
    _change(moderator, thread, "forum_id", forum.pk, f"moved to {forum}", reason)


@transaction.atomic
def _change(
    moderator: User, thread: Thread, field: str, value: object, done: str, reason: str
) -> None:
    thread = posts.lock(thread.pk)
    if getattr(thread, field) == value:
        raise Refusal(f"The thread is already {done}.")
    rulings.issue(
        moderator=moderator,
        summary=f"The thread is {done}",
        reason=reason,
        about=thread,
        aspect=field,
        thread=thread,
        reversal={"thread": field, "was": getattr(thread, field)},
    )
    put(thread, field, value)


def put(thread: Thread, field: str, value: object) -> None:
    """The caller holds the thread's lock."""
    setattr(thread, field, value)
    thread.save(update_fields=[field])
    if field == "locked":
        _stop_or_start_clock(thread)


def _stop_or_start_clock(thread: Thread) -> None:
    """Locking stops a fight's clock, and unlocking gives back the time that it had left."""
    match = Match.objects.filter(pk=thread.pk, status__in=Match.OPEN).first()
    if match is None:
        return
    game = games.get(match.game)
    with log.locked(game.model, match.pk) as current:
        if thread.locked:
            log.stop_clock(current)
            current.save()
        elif current.time_left is not None:
            deadline, current.time_left = now() + current.time_left, None
            game.overrule.set_deadline(current, deadline, freeze=False)
