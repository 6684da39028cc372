"""Every decision of a moderator is checked, and made public, here."""

from collections.abc import Iterable

from django.db.models import Model

from accounts.models import User
from board.models import Post, Ruling, Thread
from board.referee import NotAllowed, Refusal
from board.services import posts


def subject_of(row: Model) -> str:
    """What a ruling is about, such as "thread:12", so that rulings on one thing can be found."""
    return f"{row._meta.model_name}:{row.pk}"


def parties_to(thread: Thread) -> list[User]:
    return list(User.objects.filter(seats__match=thread.pk).distinct())


def issue(
    *,
    moderator: User,
    summary: str,
    reason: str,
    about: Model,
    thread: Thread | None = None,
    parties: Iterable[User] = (),
) -> Ruling:
    """Call this in the transaction that carries the ruling out, holding any thread's lock."""
    fighters = parties_to(thread) if thread else []
    parties = [*fighters, *parties]
    check_may_rule(moderator, about, parties)
    if not reason.strip():
        raise Refusal("A ruling needs a reason.")
    ruling = Ruling(
        moderator=moderator,
        role=moderator.role,
        summary=summary,
        reason=reason,
        own_fight=moderator in fighters,
        thread=thread,
        subject=subject_of(about),
    )
    return publish(ruling, parties)


def check_may_rule(moderator: User, about: Model, parties: list[User]) -> None:
    if not moderator.is_moderator:
        raise NotAllowed("Only an officer or the governor may rule.")
    if moderator.is_governor:
        return
    if moderator in parties:
        raise NotAllowed("You have a part in this, so another moderator must rule on it.")
    if Ruling.objects.filter(subject=subject_of(about), role="Governor").exists():
        raise NotAllowed("The governor has ruled on this, and only the governor can rule again.")


def publish(ruling: Ruling, parties: Iterable[User]) -> Ruling:
    if ruling.thread:
        ruling.post = posts.add_post(
            ruling.thread, kind=Post.Kind.RULING, author=ruling.moderator, text=""
        )
    ruling.save()
    ruling.parties.set(parties)
    return ruling
