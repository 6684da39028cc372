"""Whether players can reach the site: `serve` calls its own public address, as they would."""

import logging
import ssl
import time

import httpx
from django.conf import settings
from django.urls import reverse

from board.fights import outages
from board.models import Heartbeat

SECONDS_BETWEEN_CALLS = 5
SECONDS_TO_ANSWER = 10

logger = logging.getLogger(__name__)


def check() -> None:
    """Records whether the site answers. A failure counts only after a first success.

    An address that has never answered may simply be unreachable from this machine.
    """
    answers = _answers() or _answers()
    heartbeat = Heartbeat.objects.filter(pk=1)
    if answers and heartbeat.exclude(reached_url=settings.SITE_URL, is_cut_off=False).exists():
        outages.record_outage()
        heartbeat.update(reached_url=settings.SITE_URL, is_cut_off=False)
    elif not answers and heartbeat.filter(reached_url=settings.SITE_URL, is_cut_off=False).exists():
        logger.warning("%s does not answer, so every clock is stopped.", settings.SITE_URL)
        heartbeat.update(is_cut_off=True)


def keep_checking() -> None:
    """The scheduler's job. It checks less often while the site answers."""
    check()
    if not outages.is_cut_off():
        time.sleep(SECONDS_BETWEEN_CALLS)


def _answers() -> bool:
    url, trusted = settings.SITE_URL + reverse("healthz"), ssl.create_default_context()
    try:
        reply = httpx.get(url, timeout=SECONDS_TO_ANSWER, verify=trusted, trust_env=False)
    except httpx.HTTPError:
        return False
    return reply.status_code == 200 and reply.text == "ok\n"
