from typing import Literal

from accounts.models import User
from board.fights import clock, log
from board.models import Fight, Forum, Thread
from board.moderation import rulings
from board.moderation.record_changes import recorded
from board.notifications import notify
from board.referee import Refusal
from board.threads import editing, posting, rerender


def toggle(
    moderator: User, thread: Thread, field: Literal["locked", "pinned"], reason: str
) -> None:
    value = not getattr(thread, field)
    _change(moderator, thread, field, value, field if value else f"un{field}", reason)


def move(*, moderator: User, thread: Thread, forum: Forum, reason: str) -> None:
    if forum.has_members or thread.forum.has_members:
        raise Refusal("A campaign's threads stay in it, and no others go there.")
    _change(moderator, thread, "forum_id", forum.pk, f"moved to {forum}", reason)


def rename(*, moderator: User, thread: Thread, title: str, reason: str) -> None:
    """Change the title only. Redact an offensive title instead, which also changes its copies."""
    _change(moderator, thread, "title", title, "renamed", reason)


def set_hidden(*, moderator: User, thread: Thread, hidden: bool, reason: str) -> None:
    """Hide or restore a thread. The ruling is posted outside it, so that it can be appealed."""
    with recorded(thread):
        thread = posting.lock(thread.pk)
        if hasattr(thread, "fight"):
            raise Refusal(
                "A fight's record stays on show. Hide its posts, or remove words from it."
            )
        if thread.is_deleted:
            raise Refusal("Its author has deleted this thread.")
        if thread.hidden == hidden:
            raise Refusal(f"The thread is already {'hidden' if hidden else 'on show'}.")
        rulings.issue(
            moderator=moderator,
            summary=f"A thread by {thread.author} is {'hidden' if hidden else 'restored'}",
            reason=reason,
            about=thread,
            aspect="hidden",
            against=thread.author,
        )
        set_field(thread, "hidden", hidden)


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
    if field == "title":
        editing.set_title(thread, str(value))
        return
    setattr(thread, field, value)
    thread.save(update_fields=[field])
    if field == "hidden":
        rerender.rerender_quotations_of(thread.posts.all(), only_outside=True)
        if value:
            notify.withdraw(notify.about(thread))
    if field == "locked" and Fight.objects.filter(pk=thread.pk, status__in=Fight.OPEN).exists():
        with log.changing(Fight, thread.pk) as fight:  # stops the clock if the thread is locked
            if not thread.locked:
                clock.restart(fight)
