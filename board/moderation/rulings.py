"""Checking and publishing moderators' rulings."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Model, Q, QuerySet

from accounts.models import User
from board import access, permissions, roles, stored_tasks
from board.fights import tasks
from board.models import Notification, Post, Ruling, Thread
from board.moderation import record_changes
from board.notifications import discord
from board.notifications.discord import ForDiscord
from board.notifications.notify import notify
from board.records import Json
from board.referee import NotAllowed, Refusal
from board.threads import posting, rerender
from board.time import now

RECENT, MOST_SHOWN = timedelta(days=30), 3
NO_REASON = "No reason was given."  # for callers in code; every form requires a reason
GOVERNOR_HAS_RULED = "The governor has ruled on this, and only the governor can rule again."


def subject_of(row: Model, aspect: str = "") -> str:
    """Return a key such as "thread:12:locked", shared by all rulings on the same thing."""
    return f"{row._meta.model_name}:{row.pk}:{aspect}"


def parties_to(thread: Thread) -> list[User]:
    return list(User.objects.filter(seats__fight=thread.pk).distinct())


def issue(
    *,
    moderator: User,
    summary: str,
    reason: str,
    about: Model,
    aspect: str = "",
    thread: Thread | None = None,
    against: User | None = None,
    parties: Iterable[User] = (),
    since: datetime | None = None,
    reversal: Json | None = None,
) -> Ruling:
    """Check and publish a ruling, in the transaction that applies it, with any thread locked.

    The ruling affects events from `since` on. An officer is refused if the governor has ruled on
    the same subject in that time.
    """
    fighters = parties_to(thread) if thread else []
    parties = [*fighters, *parties]
    check_may_rule(moderator, parties, against)
    subject = subject_of(about, aspect)
    final = Ruling.objects.filter(subject=subject, role=Ruling.Role.GOVERNOR)
    final = final.exclude(outcome=Ruling.Outcome.OVERTURNED)
    if not moderator.is_governor and (final.filter(at__gte=since) if since else final).exists():
        raise NotAllowed(GOVERNOR_HAS_RULED)
    ruling = Ruling(
        moderator=moderator,
        summary=summary,
        reason=reason,
        own_fight=moderator in fighters,
        thread=thread,
        forum_id=None if thread else access.forum_id_of(about),
        subject=subject,
        reversal=reversal or {},
    )
    return publish(ruling, [*parties, *filter(None, [against])])


def check_may_rule(moderator: User, parties: list[User], against: User | None = None) -> None:
    roles.check_moderator(moderator)
    if moderator.is_governor:
        return
    if moderator in (*parties, against):
        raise NotAllowed("You have a part in this, so another moderator must rule on it.")
    if against and against.is_superuser:
        raise NotAllowed("An officer cannot act on the governor.")


def publish(ruling: Ruling, parties: list[User]) -> Ruling:
    if not ruling.reason.strip():
        raise Refusal("A ruling needs a reason.")
    permissions.check_may_write(ruling.moderator)
    if not ruling.role:
        ruling.role = Ruling.Role.GOVERNOR if ruling.moderator.is_governor else Ruling.Role.OFFICER
    if ruling.thread:
        ruling.post = posting.add_post(
            ruling.thread, kind=Post.Kind.RULING, author=ruling.moderator, text=""
        )
    ruling.save()
    record_changes.published(ruling)
    stored_tasks.expire_all()
    ruling.parties.set(parties)
    notify_parties(ruling, parties)
    if discord.wants(ForDiscord.RULINGS) and access.may_see(None, ruling):
        discord.show(ruling.summary, ruling.reason, ruling.get_absolute_url())
    if ruling.thread:
        tasks.update_in(ruling.thread.pk)  # the narrator can no longer settle earlier disputes
    return ruling


def notify_parties(ruling: Ruling, parties: list[User]) -> None:
    where = f" in “{ruling.thread}”" if ruling.thread else ""
    others = [each for each in parties if each != ruling.moderator]
    link = ruling.post or ruling
    notify(others, Notification.Kind.RULING, f"A ruling{where}: {ruling}", link)


def set_status(ruling: Ruling, **fields: object) -> None:
    """Update the ruling's outcome or appeal flag, and refresh the post that shows it."""
    if ruling.thread_id:
        rerender.mark_changed(Post.objects.filter(ruling=ruling).values_list("pk", flat=True))
    Ruling.objects.filter(pk=ruling.pk).update(**fields)


def issue_on_sheet(moderator: User, sheet: Any, summary: str, reason: str, **scope: Any) -> None:
    scope |= {"about": sheet, "against": sheet.owner}
    issue(moderator=moderator, summary=summary, reason=reason, **scope)


def issue_in(thread: Thread, moderator: User, summary: str, reason: str, **scope: Any) -> None:
    """Issue a ruling that is posted in the thread. By default it is also about the thread."""
    scope = {"about": thread, "thread": thread, **scope}
    issue(moderator=moderator, summary=summary, reason=reason, **scope)


def recent_on(*rows: Model) -> QuerySet[Ruling]:
    """Return recent rulings on these rows, to show on the page where the player made a request."""
    about = (Q(subject__startswith=subject_of(row)) for row in rows)
    recent = Ruling.objects.filter(reduce(or_, about), at__gt=now() - RECENT)
    return recent.prefetch_related("moderator", "post", "parties")[:MOST_SHOWN]  # usually none
