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
from board.models import Notice
from board.notices import discord, outbox

UNSUBSCRIBE = signing.Signer(salt="board.unsubscribe")


def tell(
    players: Iterable[User],
    kind: Notice.Kind,
    text: str,
    path: str,
    deadline: datetime | None = None,
    *,
    in_public: str | None = "",
) -> None:
    """`in_public` stands in for private text on Discord, where everyone reads a ping.

    With None, nobody is pinged. Players go in one order, since each one's row may be locked.
    """
    for player in sorted({each for each in players if each.is_active}, key=attrgetter("pk")):
        note(player, kind, text, path)
        if settings.SENDS_MAIL and kind not in player.no_email_for:
            _email(player, text, path, deadline)
        if player.discord_id and kind == Notice.Kind.TURN and in_public is not None:
            discord.say(in_public or text, path, ping=player.discord_id)


def note(player: User, kind: Notice.Kind, text: str, path: str) -> None:
    """On the site alone."""
    Notice.objects.create(player=player, kind=kind, text=text, path=path)
    if not player.has_unread_notices:
        User.objects.filter(pk=player.pk).update(has_unread_notices=True)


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
