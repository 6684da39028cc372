"""Creates notifications, and queues their emails, pushes and Discord pings."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter
from typing import Any

from allauth.account.models import EmailAddress
from django.apps import apps
from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, QuerySet, Value
from django.db.models.functions import Replace
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts import site_settings
from accounts.models import User, moderators
from board import access, blocking, jobs, stored_tasks
from board.models import Fight, Notification, Outgoing, Post, Thread
from board.notifications import devices, discord, send_mail

UNSUBSCRIBE = signing.Signer(salt="board.unsubscribe")
AT_ONCE = 100  # players. A thread can have any number of followers
OF_A_RECIPIENT = (
    *("is_active", "is_staff", "is_superuser", "has_blocked"),
    *("no_email", "no_email_for", "discord_id", "time_zone"),
)

Link = Model | str  # a path, or a row that each recipient must be allowed to read


def notify(
    players: Iterable[User],
    kind: Notification.Kind,
    text: str,
    link: Link,
    deadline: datetime | None = None,
    *,
    in_public: str | None = "",
    sender: User | None = None,
    unposted: str = "",
) -> None:
    """Notifies each player. `in_public` replaces `text` on Discord, and None sends no ping.

    Those who have blocked its `sender` get none. Players are handled in id order, since each
    one's row may be locked. `unposted` is prose to return to its writer, who is the only recipient.
    """
    sender_id = sender.pk if sender else None
    active = sorted({each for each in players if each.is_active}, key=attrgetter("pk"))
    _deliver(active[:AT_ONCE], kind, text, link, deadline, in_public, sender_id, unposted)
    if rest := [each.pk for each in active[AT_ONCE:]]:
        jobs.queue_batches(
            "notify",
            rest,
            AT_ONCE,
            notification=[kind, text, in_public],
            link=link if isinstance(link, str) else [link._meta.label, link.pk],
            deadline=deadline and deadline.isoformat(),
            sender_id=sender_id,
        )


@jobs.register("notify")
def _deliver_batch(
    items: list[int],
    notification: list[Any],
    link: Any,
    deadline: str | None,
    sender_id: int | None = None,
) -> None:
    kind, text, in_public = notification
    until = datetime.fromisoformat(deadline) if deadline else None
    if not isinstance(link, str):
        link = apps.get_model(link[0])._base_manager.filter(pk=link[1]).first()
    if link:
        players = User.objects.filter(pk__in=items, is_active=True).order_by("pk")
        _deliver(players, Notification.Kind(kind), text, link, until, in_public, sender_id)


def _deliver(
    players: Iterable[User],
    kind: Notification.Kind,
    text: str,
    link: Link,
    deadline: datetime | None,
    in_public: str | None,
    sender_id: int | None,
    unposted: str = "",
) -> None:
    created = _create(players, kind, text, link, sender_id, unposted)
    wanted = [each for each in created if kind not in each.player.no_email_for]
    devices.queue_pushes(wanted, deadline)
    if settings.SENDS_MAIL:
        _email([each for each in wanted if not each.player.no_email], deadline)
    for player in (each.player for each in created):
        if player.discord_id and kind == Notification.Kind.TURN and in_public is not None:
            announce(in_public or text, link, ping=player.discord_id)


def notify_on_site(
    player: User,
    kind: Notification.Kind,
    text: str,
    link: Link,
    sender_id: int | None = None,
    unposted: str = "",
) -> None:
    _create([player], kind, text, link, sender_id, unposted)


def _create(
    players: Iterable[User],
    kind: Notification.Kind,
    text: str,
    link: Link,
    sender_id: int | None,
    unposted: str,
) -> list[Notification]:
    """None is made for a player who may not read what it is about, or has blocked its sender."""
    players = blocking.without_those_who_blocked(sender_id, players)
    if not (players and (isinstance(link, str) or access.may_see(None, link))):
        players = [each for each in players if _path_for(each, link)]
    if not players:
        return []
    post = link if isinstance(link, Post) else None
    where = {"forum_id": _forum_id_of(link), "thread_id": _thread_id_of(link), "post": post}
    details = {"kind": kind, "text": text, "path": _path_of(link), "sender_id": sender_id, **where}
    if unposted:
        details |= {"text": f"{text}\n\nYou had written:\n{unposted}", "returns_text": True}
    with transaction.atomic(savepoint=False):
        rows = User.objects.filter(pk__in=[it.pk for it in players], has_unread_notifications=False)
        if len(players) > 1:
            list(rows.select_for_update(no_key=True).order_by("pk").values("pk"))
        rows.update(has_unread_notifications=True)
        return Notification.objects.bulk_create(
            Notification(player=it, **details) for it in players
        )


def ask_moderators(words: str, row: Model, asker: User) -> None:
    """Tells the moderators of a request in one of their queues."""
    path = reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
    _ask_moderators(words, path, asker)
    stored_tasks.expire()


def ask_moderators_once(words: str, queue: QuerySet[Any], asker: User) -> None:
    """For a queue that strangers can fill. They are told only if its new row is its only one."""
    if queue[:2].count() == 1:
        _ask_moderators(words, reverse("admin:index"), asker)
    stored_tasks.expire()


def _ask_moderators(words: str, path: str, asker: User) -> None:
    others = moderators().exclude(pk=asker.pk)
    notify(others, Notification.Kind.TURN, words, path, in_public=None, sender=asker)


def withdraw(notifications: QuerySet[Notification]) -> None:
    """Deletes the notifications, with any email or push that has not been sent yet."""
    if players := set(notifications.values_list("player", flat=True)):
        notifications.delete()
        unread = Notification.objects.filter(player=OuterRef("pk"), is_read=False)
        User.objects.filter(pk__in=players).update(has_unread_notifications=Exists(unread))


def about(thread: Thread) -> QuerySet[Notification]:
    return thread.notifications.all()


def retitle(thread: Thread, old_title: str) -> None:
    """Updates a thread's title in its notifications and their unsent emails."""
    old, new = f"“{old_title}”", f"“{thread.title}”"
    about(thread).update(text=Replace("text", Value(old), Value(new)))
    emails = Outgoing.objects.filter(channel=Outgoing.Channel.EMAIL, notification__in=about(thread))
    for email in emails.select_related("notification"):
        assert email.notification
        email.payload["subject"] = _subject(email.notification)
        email.payload["body"] = email.payload["body"].replace(old, new)
        emails.filter(pk=email.pk).update(payload=email.payload)


def announce(text: str, link: Link, ping: str = "") -> None:
    if path := _path_for(None, link):
        discord.say(text, path, ping=ping)


def _path_for(reader: User | None, link: Link) -> str | None:
    return _path_of(link) if isinstance(link, str) or access.may_see(reader, link) else None


def _path_of(link: Any) -> str:
    if isinstance(link, str):
        return link
    return link.last_post_url if isinstance(link, Thread) else str(link.get_absolute_url())


def _forum_id_of(link: Link) -> int | None:
    if isinstance(link, Post | Thread):
        return (link.thread if isinstance(link, Post) else link).forum_id
    return None if isinstance(link, str) else access.forum_id_of(link)


def _thread_id_of(link: Link) -> int | None:
    if isinstance(link, Thread):
        return link.pk
    return link.thread_id if isinstance(link, Post | Fight) else None


def _email(notifications: list[Notification], deadline: datetime | None) -> None:
    verified = EmailAddress.objects.filter(
        user__in=[it.player_id for it in notifications], verified=True
    )
    # A player's last address in this order is the one that stays.
    addresses = dict(verified.order_by("primary", "-pk").values_list("user", "email"))
    reachable = (each for each in notifications if each.player_id in addresses)
    send_mail.queue_emails(
        (_message(it, addresses[it.player_id], deadline), it) for it in reachable
    )


def _message(notification: Notification, address: str, deadline: datetime | None) -> EmailMessage:
    player, text, path = notification.player, notification.text, notification.path
    stop = settings.SITE_URL + reverse("unsubscribe", args=[UNSUBSCRIBE.sign(str(player.pk))])
    context = {
        "site_settings": site_settings.current(),
        "text": text,
        "link": settings.SITE_URL + path,
        "deadline": deadline,
        "stop": stop,
    }
    with timezone.override(player.time_zone or "UTC"):
        body = render_to_string("board/notifications/email.txt", context)
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    return EmailMessage(_subject(notification), body, to=[address], headers=headers)


def _subject(notification: Notification) -> str:
    return f"[{site_settings.current().name}] {' '.join(notification.text.split())[:150]}"
