"""Messages to the site's Discord webhook, sent in order and as fast as Discord allows."""

import logging
import re
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256

import httpx
from django.conf import settings
from django.utils.text import Truncator

from board.models import DeletedWebhook, Outgoing
from board.models.outbox import MOST_TRIES
from board.time import now

MARKUP = re.compile(r"([\\*_~`|<>\[\]()#:-])")
BATCH = 50
LONGEST_WAIT = timedelta(minutes=30)  # short, since later messages queue behind a failed one
GONE = (401, 404)
NEEDS_A_THREAD = "220001"  # the error code of a forum channel
LONGEST_TITLE = 90

logger = logging.getLogger(__name__)


def say(text: str, path: str, *, ping: str = "") -> None:
    """`text` holds users' words, so it is escaped, and only the one named can be pinged."""
    if not settings.DISCORD_WEBHOOK:
        return
    plain = MARKUP.sub(r"\\\1", text[:800]).replace("@", "@\u200b")
    content = f"{f'<@{ping}> ' if ping else ''}{plain} <{settings.SITE_URL}{path}>"
    mentions = {"parse": [], "users": [ping] if ping else []}
    payload = {"content": content, "allowed_mentions": mentions}
    Outgoing.objects.create(channel=Outgoing.Channel.DISCORD, payload=payload)


def send_due() -> None:
    """Sends the oldest message first, so that the order holds across processes."""
    queue = Outgoing.objects.filter(channel=Outgoing.Channel.DISCORD).order_by("pk")
    digest = sha256(settings.DISCORD_WEBHOOK.encode()).hexdigest()
    for _ in range(BATCH):
        if not ((item := queue.first()) and item.due_at <= now() and item.claim(LONGEST_WAIT)):
            return
        if not settings.DISCORD_WEBHOOK or DeletedWebhook.objects.filter(pk=digest).exists():
            queue.delete()
            return
        reply = _post(item)
        status, pause = (reply.status_code, _pause_asked_for(reply)) if reply else (503, None)
        if status == 429 and pause:
            queue.filter(pk=item.pk).update(tries=item.tries - 1, due_at=now() + pause)
        elif (status < 500 and status != 429) or item.tries >= MOST_TRIES:
            if pause:
                queue.update(due_at=now() + pause)
            item.delete()
        if status in GONE:
            logger.warning("That webhook is gone. Set a new BROADSIDE_DISCORD_WEBHOOK.")
            DeletedWebhook.objects.get_or_create(pk=digest)


def _post(item: Outgoing) -> httpx.Response | None:
    """An error's own text would give away the webhook's address, so it is not logged."""
    try:
        # Without `wait`, a message that is not saved gives no error.
        url = httpx.URL(settings.DISCORD_WEBHOOK).copy_set_param("wait", "true")
        reply = httpx.post(url, json=item.payload, timeout=10)
        if reply.status_code == 400 and NEEDS_A_THREAD in reply.text:
            reply = httpx.post(url, json=item.payload | {"thread_name": _title(item)}, timeout=10)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        logger.warning("Could not send %s: %s", item, type(error).__name__)
        return None
    if not reply.is_success:
        logger.warning("Could not send %s: status %s", item, reply.status_code)
    return reply


def _title(item: Outgoing) -> str:
    """A plain-text title for the post that a message starts in a Discord forum channel."""
    words = re.sub(r"^<@\d+> | <\S+>$|\\(?=\W)", "", item.payload["content"])
    return Truncator(" ".join(words.split())).chars(LONGEST_TITLE)


def _pause_asked_for(reply: httpx.Response) -> timedelta | None:
    if reply.status_code == 429:
        with suppress(ValueError, KeyError, TypeError, OverflowError):
            return timedelta(seconds=reply.json()["retry_after"])
    elif reply.headers.get("X-RateLimit-Remaining") != "0":
        return None
    for header in ("Retry-After", "X-RateLimit-Reset-After"):
        with suppress(ValueError, KeyError, OverflowError):
            return timedelta(seconds=float(reply.headers[header]))
    return None
