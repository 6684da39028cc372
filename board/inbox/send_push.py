"""Sends queued pushes. It is in `inbox` because each push carries the player's task count."""

import logging
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import sha256

import httpx
from django.conf import settings
from django.db.models import Min
from django.utils.http import parse_http_date

from accounts import site_settings
from board.errors import log_errors
from board.inbox import tasks
from board.models import Device, Notification, Outgoing
from board.models.outbox import FIRST_WAIT, MOST_TRIES
from board.notifications import devices, push_encryption
from board.records import Json
from board.time import now

AT_ONCE = 8
ROUNDS = 25
SECONDS_TO_ANSWER = 10
KEPT_FOR = timedelta(days=3)  # for a phone that is switched off, where there is no deadline
LONGEST_PAUSE = timedelta(days=7)
LONGEST_TTL = timedelta(days=28)  # Google's limit
LONGEST_REASON = 200  # bytes of a refusal
LONGEST_BODY = 300  # characters. A whole push is at most 4,096 bytes
GONE = (404, 410)
TRY_LATER = (406, 408, 429)  # Microsoft throttles with the first
THREAD = re.compile(r"/threads/\d+/")

QUEUE = Outgoing.objects.filter(channel=Outgoing.Channel.PUSH)
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Push:
    item: Outgoing
    device: Device
    body: bytes
    headers: dict[str, str]


def send_due() -> None:
    for _ in range(ROUNDS):
        if not (items := _next_for_each_device()):
            return
        pushes = []
        for item in items:
            with log_errors(item):
                if item.claim() and (push := _prepare(item)):
                    pushes.append(push)
        if not pushes:
            continue
        with httpx.Client(timeout=SECONDS_TO_ANSWER) as client, ThreadPoolExecutor(AT_ONCE) as pool:
            for push, reply in zip(pushes, pool.map(partial(_post, client), pushes), strict=True):
                with log_errors(push.item):
                    _handle_reply(push, reply)


def _next_for_each_device() -> list[Outgoing]:
    """The oldest due push of each device, so that a Retry-After is seen before the next is sent."""
    due = QUEUE.filter(due_at__lte=now(), device__paused_until__lte=now())
    due = due.filter(device__in=devices.signed_in_now())
    oldest = due.values("device").annotate(first=Min("pk")).values("first")
    rows = QUEUE.filter(pk__in=oldest).select_related("device", "notification__player")
    return list(rows.order_by("pk")[:AT_ONCE])


def _prepare(item: Outgoing) -> Push | None:
    device, notification, deadline = item.device, item.notification, item.payload["deadline"]
    assert device
    assert notification
    until = datetime.fromtimestamp(deadline, UTC) if deadline else notification.at + KEPT_FOR
    is_stale = until <= now() or (item.tries > 1 and notification.is_read)
    player = notification.player
    is_wanted = player.is_active and notification.kind not in player.no_email_for
    is_allowed = settings.SENDS_PUSH and devices.is_known_service(device.endpoint)
    if is_stale or not (is_wanted and is_allowed):
        item.delete()
        return None
    message = _message(notification)
    body, headers = push_encryption.seal(message, device)
    headers |= {
        "TTL": str(int(min(until - now(), LONGEST_TTL).total_seconds())),
        "Urgency": "normal" if notification.kind == Notification.Kind.RESULT else "high",
        # A later push about a fight replaces an undelivered one. The hash hides the fight's URL.
        "Topic": sha256(f"{device.auth}{message['tag']}".encode()).hexdigest()[:32],
    }
    return Push(item, device, body, headers)


def _message(notification: Notification) -> Json:
    thread, words = THREAD.match(notification.path), notification.headline
    url = notification.path
    if thread and notification.kind != Notification.Kind.RESULT:
        url = f"{url.partition('#')[0]}#composer"
    return {
        "title": site_settings.current().name[:LONGEST_BODY],
        "body": words if len(words) <= LONGEST_BODY else f"{words[:LONGEST_BODY]}…",
        "url": url,
        "tag": thread[0] if thread else notification.path,
        "waiting": tasks.PlayerTasks(notification.player).count,
    }


def _post(client: httpx.Client, push: Push) -> httpx.Response | None:
    """Follows no redirect. Logs only an error's type, since its text has the secret endpoint."""
    try:
        with client.stream(
            "POST", push.device.endpoint, content=push.body, headers=push.headers
        ) as reply:
            if not reply.is_success and reply.status_code not in GONE:
                why = f"{reply.status_code} {_reason(reply, push.device)!r}"
                logger.warning("Could not push to %s: %s", push.device.origin, why)
            return reply
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        logger.warning("Could not push to %s: %s", push.device.origin, type(error).__name__)
        return None


def _reason(reply: httpx.Response, device: Device) -> str:
    """The reason for a refusal, from a header (Microsoft) or the body (the others)."""
    body = next(reply.iter_bytes(LONGEST_REASON), b"").decode(errors="replace")
    reason: str = reply.headers.get("X-WNS-Error-Description", body)
    return reason.replace(device.endpoint.removeprefix(device.origin), "/…")


def _handle_reply(push: Push, reply: httpx.Response | None) -> None:
    item, device = QUEUE.filter(pk=push.item.pk), Device.objects.filter(pk=push.device.pk)
    status = reply.status_code if reply else 503
    if status in GONE:
        device.delete()
        return
    if reply is None:  # delay the service's other pushes, which would probably hang too
        behind = QUEUE.filter(device__endpoint__startswith=f"{push.device.origin}/")
        behind.filter(due_at__lte=now()).update(due_at=now() + FIRST_WAIT)
    elif until := _retry_after(reply):
        device.update(paused_until=until)
        item.update(due_at=until)
    if (status < 500 and status not in TRY_LATER) or push.item.tries >= MOST_TRIES:
        item.delete()


def _retry_after(reply: httpx.Response) -> datetime | None:
    """Parses Retry-After, which is a number of seconds or a date."""
    asked = reply.headers.get("Retry-After", "")
    with suppress(ValueError):
        seconds = int(asked) if asked.isdigit() else parse_http_date(asked) - now().timestamp()
        return now() + timedelta(seconds=min(max(seconds, 1), LONGEST_PAUSE.total_seconds()))
    return None
