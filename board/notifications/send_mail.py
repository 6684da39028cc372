"""The email queue. Requests only add to it, so a dead mail server delays no page."""

import logging
import re
import smtplib
from collections.abc import Iterable, Sequence
from email.utils import formataddr, make_msgid, parseaddr
from itertools import zip_longest
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.template.loader import render_to_string

from accounts import site_settings
from board import colours, identity
from board.models import Notification, Outgoing
from board.models.outbox import MOST_TRIES
from board.time import now

LONGEST_LINE = 998
BATCH = 50
HEADING_ENDS = "=\n\n"  # in base_message.txt

logger = logging.getLogger(__name__)


class Backend(BaseEmailBackend):
    """An email backend that queues all of Django's and allauth's mail."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        queue_emails((message, None) for message in email_messages)
        return len(email_messages)


def queue_emails(emails: Iterable[tuple[EmailMessage, Notification | None]]) -> None:
    if settings.SENDS_MAIL:
        Outgoing.objects.bulk_create(
            Outgoing(channel=Outgoing.Channel.EMAIL, payload=_payload(message), notification=about)
            for message, about in emails
        )


def _payload(message: EmailMessage) -> dict[str, object]:
    host = urlsplit(settings.SITE_URL).hostname
    return {
        "subject": message.subject,
        "body": message.body,
        "to": message.to,
        "headers": {"Message-ID": make_msgid(domain=host), **message.extra_headers},
    }


def send_due() -> None:
    due = Outgoing.objects.filter(channel=Outgoing.Channel.EMAIL, due_at__lte=now())
    for item in due.order_by("pk")[:BATCH]:
        if not item.claim():
            continue
        try:
            _message(item.payload).send()
        except (OSError, ValueError) as error:
            logger.warning("Could not send %s: %s %s", item, type(error).__name__, error)
            if not (_is_final(error) or item.tries >= MOST_TRIES):
                break  # the remaining messages would probably fail too
        item.delete()


def send_now(subject: str, body: str, to: str) -> None:
    """Raises whatever goes wrong."""
    _message({"subject": subject, "body": body, "to": [to]}).send()


def _message(payload: dict[str, Any]) -> EmailMessage:
    """A site with a logo or a colour of its own sends the same words as HTML too."""
    site, (sender, address) = site_settings.current(), parseaddr(settings.DEFAULT_FROM_EMAIL)
    message = _Message(
        **payload,
        from_email=formataddr((sender or site.own_name, address)),
        connection=get_connection(settings.DELIVERY_BACKEND),
    )
    if site.has_logo or site.accent:
        # Only this site's addresses become links, since the rest may be a player's words.
        own_links = f"({re.escape(settings.SITE_URL)}/\\S*)"
        parts = re.split(own_links, payload["body"].split(HEADING_ENDS, 1)[-1])
        context = identity.for_a_template(site) | {
            "parts": zip_longest(parts[::2], parts[1::2]),
            "accent": identity.accent(otherwise=colours.INK),
            "site_url": settings.SITE_URL,
        }
        html = render_to_string("board/notifications/email.html", context)
        message.attach_alternative(html, "text/html")
    return message


def _is_final(error: Exception) -> bool:
    """Whether retrying is useless: any 5xx reply, except a failed login to the mail server."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    is_refusal = isinstance(error, smtplib.SMTPResponseException) and error.smtp_code >= 500
    return is_refusal and not isinstance(error, smtplib.SMTPAuthenticationError)


class _Message(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        """Long headers stay on one line: a fold in List-Unsubscribe has broken DKIM signatures."""
        message = super().message(**options)  # Django 6 passes a policy
        message.policy = message.policy.clone(max_line_length=LONGEST_LINE)
        return message
