"""Checks each outside service that is switched on. One that is off is never called."""

import smtplib
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from django.conf import settings
from django.core.mail import get_connection

from accounts import site_settings
from board.models import Outgoing
from board.notifications import send_mail
from board.referee import Refusal
from board.time import now
from broadside.doctor.findings import Finding
from broadside.doctor.machine import SET_THE_CLOCK
from jimothy.models import Region
from jimothy.nationstates import client
from jimothy.nationstates.responses import NotFound

SECONDS_TO_ANSWER = 10
MOST_SKEW = timedelta(minutes=2)
STUCK_AFTER = 3  # tries
NO_WAY_OUT = "Check that this machine can reach the internet, and try again in a while."


def check(mail_to: str) -> Iterator[Finding]:
    site = site_settings.stored()
    yield _mail(mail_to) if settings.SENDS_MAIL else Finding("Mail", "It is off.")
    if client.is_on():
        yield _nationstates()
    if site.webhook:
        advice = "Make a new webhook in Discord, and put it in the site's settings."
        yield from _discord("Discord webhook", advice, "GET", site.webhook)
    if site.has_discord_sign_in:
        yield from _discord(
            "Discord sign-in",
            "Copy the client ID and the secret again, from Discord's developer portal.",
            "POST",
            DiscordOAuth2Adapter.access_token_url,
            auth=(site.discord_client_id, site.discord_secret),
            data={"grant_type": "client_credentials", "scope": "identify"},
        )
    if settings.SENDS_PUSH:
        yield _push()


def _mail(to: str) -> Finding:
    """It does not go through the outbox, so that its error is seen."""
    try:
        if not to:
            with get_connection(settings.DELIVERY_BACKEND):
                return Finding(
                    "Mail", "The mail server answers. There was no address to send a test to."
                )
        words = f"This is a test from {settings.SITE_URL}/, so its mail works."
        send_mail.send_now(f"[{site_settings.current()}] A test", words, to)
    except (OSError, ValueError) as error:
        return Finding("Mail", f"It failed: {type(error).__name__} {error}", _mail_advice(error))
    return Finding("Mail", f"A test was sent to {to}. If it does not come, look among the spam.")


def _mail_advice(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "Correct the user and password in EMAIL_URL. Percent-encode any $ / ? # or @."
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return "Try another address. If that fails too, EMAIL_URL may need a user and a password."
    if isinstance(error, smtplib.SMTPSenderRefused | smtplib.SMTPDataError):
        return "Set BROADSIDE_FROM_EMAIL to an address that your mail provider lets you send from."
    return (
        "Check the host and the port in EMAIL_URL. Port 587 wants smtp+tls://, and 465 "
        "smtp+ssl://. Many hosts block port 25."
    )


def _nationstates() -> Finding:
    if (home := Region.home()) is None:
        return Finding("NationStates", "It is on. There is no home region to ask about yet.")
    try:
        client.region(home.slug)
    except NotFound:
        advice = "Nations can be verified, but none will be in the home region. Check its spelling."
        return Finding("NationStates", f"It knows no region called {home}.", advice)
    except Refusal as refusal:
        advice = f"Give a true address in BROADSIDE_NATIONSTATES_CONTACT. {NO_WAY_OUT}"
        return Finding("NationStates", str(refusal), advice)
    return Finding("NationStates", f"It answers, and knows {home}.")


def _discord(subject: str, advice: str, method: str, url: str, **options: Any) -> Iterator[Finding]:
    """Nothing is posted. An error's own text would give the webhook away, so it is not shown."""
    try:
        reply = httpx.request(method, url, timeout=SECONDS_TO_ANSWER, **options)
    except httpx.HTTPError as error:
        yield Finding(subject, f"Discord does not answer ({type(error).__name__}).", NO_WAY_OUT)
        return
    if reply.is_success:
        yield Finding(subject, "Discord accepts it.")
    else:
        is_ours = reply.is_client_error and reply.status_code != 429
        yield Finding(
            subject,
            f"Discord answers with status {reply.status_code}.",
            advice if is_ours else NO_WAY_OUT,
        )
    with suppress(KeyError, ValueError, TypeError):
        if abs(parsedate_to_datetime(reply.headers["Date"]) - now()) > MOST_SKEW:
            yield Finding("Clock", f"Discord's says {reply.headers['Date']}.", SET_THE_CLOCK)


def _push() -> Finding:
    """A push service is known only from a player's device, so none is called."""
    if settings.PUBLIC_URL and not settings.IS_HTTPS:
        return Finding(
            "Web Push", "Browsers allow it only over https.", "Give the site an https address."
        )
    if stuck := Outgoing.objects.filter(
        channel=Outgoing.Channel.PUSH, tries__gte=STUCK_AFTER
    ).count():
        return Finding("Web Push", f"Notifications that keep failing: {stuck}.", NO_WAY_OUT)
    return Finding("Web Push", "It is on, and none is stuck.")
