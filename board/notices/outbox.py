"""Sends what is waiting. A dead mail server holds up this and nothing else."""

import logging
from collections.abc import Sequence
from datetime import timedelta

import httpx
from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from board.models import Outgoing
from board.records import Json
from board.time import now

MOST_TRIES = 12  # the waits double from half a minute, which covers about a day and a half
FIRST_WAIT = timedelta(seconds=30)
BATCH = 50

logger = logging.getLogger(__name__)


class Backend(BaseEmailBackend):
    """Django's mail, allauth's included, comes here instead of going straight out."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            queue_email(message)
        return len(email_messages)


def queue_email(message: EmailMessage) -> None:
    if settings.SENDS_MAIL:
        payload = {
            "subject": message.subject,
            "body": message.body,
            "to": message.to,
            "headers": message.extra_headers,
        }
        Outgoing.objects.create(channel=Outgoing.Channel.EMAIL, payload=payload)


def send_due() -> None:
    for channel, send in ((Outgoing.Channel.EMAIL, _email), (Outgoing.Channel.DISCORD, _discord)):
        due = Outgoing.objects.filter(channel=channel, due_at__lte=now()).order_by("pk")
        for item in due[:BATCH]:
            if not _claim(item):
                continue
            try:
                send(item.payload)
            except (OSError, ValueError, httpx.HTTPError, httpx.InvalidURL) as error:
                # An httpx error's text would give away the webhook's address.
                detail = error if send is _email else ""
                logger.warning("Could not send %s: %s %s", item, type(error).__name__, detail)
                if item.tries + 1 < MOST_TRIES:
                    break  # the rest would most likely wait out the same fault
            item.delete()


def _claim(item: Outgoing) -> bool:
    """Booking the next try first means that two senders never both take it."""
    unclaimed = Outgoing.objects.filter(pk=item.pk, tries=item.tries)
    return bool(unclaimed.update(tries=item.tries + 1, due_at=now() + FIRST_WAIT * 2**item.tries))


def _email(payload: Json) -> None:
    EmailMessage(**payload, connection=get_connection(settings.DELIVERY_BACKEND)).send()


def _discord(payload: Json) -> None:
    if settings.DISCORD_WEBHOOK:
        httpx.post(settings.DISCORD_WEBHOOK, json=payload, timeout=10).raise_for_status()
