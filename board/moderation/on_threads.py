"""A moderator's rulings on a thread: locking, pinning and moving it."""

from accounts.models import User
from board.fights import clock, log
from board.models import Forum, Match, Thread
from board.moderation import rulings
from board.moderation.recording import recorded
from board.referee import Refusal
from board.threads import posting


def set_locked(*, moderator: User, thread: Thread, locked: bool, reason: str) -> None:
    _change(moderator, thread, "locked", locked, "locked" if locked else "unlocked", reason)


def set_pinned(*, moderator: User, thread: Thread, pinned: bool, reason: str) -> None:
    _change(moderator, thread, "pinned", pinned, "pinned" if pinned else "unpinned", reason)


def move(*, moderator: User, thread: Thread, forum: Forum, reason: str) -> None:
    _change(moderator, thread, "forum_id", forum.pk, f"moved to {forum}", reason)


def _change(
    moderator: User, thread: Thread, field: str, value: object, done: str, reason: str
) -> None:
    with recorded(thread):
        thread = posting.lock(thread.pk)
        if getattr(thread, field) == value:
            raise Refusal(f"The thread is already {done}.")
        rulings.issue_in(thread, moderator, f"The thread is {done}", reason, aspect=field)
        set_field(thread, field, value)


def set_field(thread: Thread, field: str, value: object) -> None:
    """The caller holds the thread's lock."""
    setattr(thread, field, value)
    thread.save(update_fields=[field])
    if field == "locked" and Match.objects.filter(pk=thread.pk, status__in=Match.OPEN).exists():
        with log.changing(Match, thread.pk) as match:  # which stops the clock in a locked thread
            if not thread.locked:
                clock.restart(match)
