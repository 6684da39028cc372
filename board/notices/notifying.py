"""One notice, to one or more players, in each way that they want it."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from board import access
from board.models import Notice, Post, Thread
from board.notices import discord, outbox

UNSUBSCRIBE = signing.Signer(salt="board.unsubscribe")


Link = Post | Thread | str  # a thread's link leads to its last post


def notify(
    players: Iterable[User],
    kind: Notice.Kind,
    text: str,
    link: Link,
    deadline: datetime | None = None,
    *,
    in_public: str | None = "",
) -> None:
    """Everyone can read a ping on Discord, so `in_public` replaces `text` there. None sends none.

    Players are taken in a fixed order, since each one's row may be locked.
    """
    for player in sorted({each for each in players if each.is_active}, key=attrgetter("pk")):
        if not (path := notify_on_site(player, kind, text, link)):
            continue
        if settings.SENDS_MAIL and kind not in player.no_email_for:
            _email(player, text, path, deadline)
        if player.discord_id and kind == Notice.Kind.TURN and in_public is not None:
            announce(in_public or text, link, ping=player.discord_id)


def notify_on_site(player: User, kind: Notice.Kind, text: str, link: Link) -> str | None:
    """Returns where the notice leads, or None if the player may not read that."""
    if path := _path_for(player, link):
        Notice.objects.create(player=player, kind=kind, text=text, path=path)
        if not player.has_unread_notices:
            User.objects.filter(pk=player.pk).update(has_unread_notices=True)
    return path


def announce(text: str, link: Link, ping: str = "") -> None:
    if path := _path_for(None, link):
        discord.say(text, path, ping=ping)


def _path_for(reader: User | None, link: Link) -> str | None:
    if isinstance(link, Post):
        return link.get_absolute_url() if access.may_read(reader, link.thread) else None
    if isinstance(link, Thread):
        return link.last_post_url if access.may_read(reader, link) else None
    return link


def _email(player: User, text: str, path: str, deadline: datetime | None) -> None:
    address = EmailAddress.objects.filter(user=player, verified=True).order_by("-primary").first()
    if address is None:
        return
    stop = settings.SITE_URL + reverse("unsubscribe", args=[UNSUBSCRIBE.sign(str(player.pk))])
    context = {
        "site_name": settings.SITE_NAME,
        "text": text,
        "link": settings.SITE_URL + path,
        "deadline": deadline,
        "stop": stop,
    }
    with timezone.override(player.time_zone or "UTC"):
        body = render_to_string("board/notice.txt", context)
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    subject = f"[{settings.SITE_NAME}] {' '.join(text.split())[:150]}"
    outbox.queue_email(EmailMessage(subject, body, to=[address.email], headers=headers))
