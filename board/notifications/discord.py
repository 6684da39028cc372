"""Messages to the site's Discord webhook, sent in order and as fast as Discord allows."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256

import httpx
from django.conf import settings
from django.utils.text import Truncator

from accounts import site_settings
from accounts.site_settings import SiteSettings
from board import colours, identity
from board.models import DeletedWebhook, Outgoing
from board.models.outbox import MOST_TRIES
from board.time import now

MARKUP = re.compile(r"([\\*_~`|<>\[\]()#:-])")
BATCH = 50
LONGEST_WAIT = timedelta(minutes=30)  # short, since later messages queue behind a failed one
GONE = (401, 404)
NEEDS_A_THREAD = "220001"  # the error code of a forum channel
LONGEST_TITLE = 90
MOST_FIELDS, LONGEST_FIELD = 6, 700  # an embed holds 6,000 characters
ForDiscord = SiteSettings.ForDiscord

logger = logging.getLogger(__name__)


def say(text: str, path: str, *, ping: str = "") -> None:
    """`text` holds users' words, so it is escaped, and only the one named can be pinged."""
    content = f"{f'<@{ping}> ' if ping else ''}{_escaped(text, 1600)} <{settings.SITE_URL}{path}>"
    _queue({"content": content}, ping)


def show(
    title: str, text: str, path: str, fields: Sequence[tuple[str, str]] = (), picture: str = ""
) -> None:
    """Sends an embed in the site's name and colour. `fields` are its headings and their text."""
    site = site_settings.current()
    embed = {
        "title": _escaped(title, 250),
        "description": _escaped(text, 1000),
        "url": settings.SITE_URL + path,
        "color": int(identity.accent(otherwise=colours.INK)[1:], 16),
        "fields": [
            {"name": _escaped(heading, 80), "value": _escaped(words, LONGEST_FIELD)}
            for heading, words in fields[:MOST_FIELDS]
        ],
        "footer": {
            "text": site.name,
            "icon_url": settings.SITE_URL + identity.icon_url(site, "192"),
        },
        **({"image": {"url": picture}} if picture else {}),
    }
    _queue({"embeds": [embed]})


def wants(kind: SiteSettings.ForDiscord) -> bool:
    return kind in site_settings.current().for_discord


def _escaped(text: str, longest: int) -> str:
    plain = MARKUP.sub(r"\\\1", text[:longest]).replace("@", "@\u200b")
    return Truncator(plain).chars(longest)[:longest]


def _queue(payload: dict[str, object], ping: str = "") -> None:
    if site_settings.current().webhook:
        payload["allowed_mentions"] = {"parse": [], "users": [ping] if ping else []}
        Outgoing.objects.create(channel=Outgoing.Channel.DISCORD, payload=payload)


def send_due() -> None:
    """Sends the oldest message first, so that the order holds across processes."""
    queue = Outgoing.objects.filter(channel=Outgoing.Channel.DISCORD).order_by("pk")
    for _ in range(BATCH):
        if not ((item := queue.first()) and item.due_at <= now() and item.claim(LONGEST_WAIT)):
            return
        webhook = site_settings.stored().webhook
        digest = sha256(webhook.encode()).hexdigest()
        if not webhook or DeletedWebhook.objects.filter(pk=digest).exists():
            queue.delete()
            return
        reply = _post(item, webhook)
        status, pause = (reply.status_code, _pause_asked_for(reply)) if reply else (503, None)
        if status == 429 and pause:
            queue.filter(pk=item.pk).update(tries=item.tries - 1, due_at=now() + pause)
        elif (status < 500 and status != 429) or item.tries >= MOST_TRIES:
            if pause:
                queue.update(due_at=now() + pause)
            item.delete()
        if status in GONE:
            logger.warning(
                "That webhook is gone. Set a new one in the admin, or in BROADSIDE_DISCORD_WEBHOOK."
            )
            DeletedWebhook.objects.get_or_create(pk=digest)


def _post(item: Outgoing, webhook: str) -> httpx.Response | None:
    """An error's own text would give away the webhook's address, so it is not logged."""
    try:
        # Without `wait`, a message that is not saved gives no error.
        url = httpx.URL(webhook).copy_set_param("wait", "true")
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
    escaped = item.payload.get("content") or item.payload["embeds"][0]["title"]
    words = re.sub(r"^<@\d+> | <\S+>$|\\(?=\W)", "", escaped)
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
