"""Checks the public address and its proxy, by calling the site as a player would."""

import ssl
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from broadside.doctor.findings import Finding

HEADER = "X-Broadside-Doctor"
CLAIMED_ADDRESS = "192.0.2.1"  # reserved for examples. It is only sent as a header
SECONDS_TO_ANSWER = 10


def what_arrived(request: HttpRequest) -> dict[str, object] | None:
    """For the doctor's own call to `/healthz`, what the proxy has made of the request."""
    if not (given := request.headers.get(HEADER)) or not constant_time_compare(given, _token()):
        return None
    headers = {name: request.headers.get(name) for name in ("Host", "Origin", "X-Forwarded-For")}
    return headers | {"scheme": request.scheme, "client": request.META.get("REMOTE_ADDR")}


def _token() -> str:
    return salted_hmac("broadside.doctor", "", algorithm="sha256").hexdigest()


def check() -> Iterator[Finding]:
    url = settings.PUBLIC_URL
    if not url:
        yield Finding("Address", "None is set, so the site answers only on its own machine.")
        return
    headers = {HEADER: _token(), "Origin": url, "X-Forwarded-For": CLAIMED_ADDRESS}
    try:
        reply = httpx.get(
            url + reverse("healthz"),
            headers=headers,
            timeout=SECONDS_TO_ANSWER,
            verify=ssl.create_default_context(),
            trust_env=False,
        )
    except httpx.HTTPError as error:
        yield Finding("Address", f"{url} does not answer: {error}", _advice_for(error))
        return
    if reply.status_code != 200 or reply.headers.get("Content-Type") != "application/json":
        found = f"{url} answers with status {reply.status_code}, but not as this site."
        yield Finding("Address", found, _advice_for_status(reply.status_code))
        return
    yield Finding("Address", f"{url} answers, and is this site.")
    yield from list(_proxy_problems(reply.json(), reply.headers)) or [
        Finding("Proxy", "The host, the scheme and each player's address arrive as they should.")
    ]


def _advice_for(error: httpx.HTTPError) -> str:
    if "CERTIFICATE" in str(error) or "SSL" in str(error):
        return (
            "It has no valid certificate. Point the domain's A record at this server, open ports "
            "80 and 443, and read the proxy's log for why none was issued."
        )
    return (
        "Check the domain's spelling and its A record, that ports 80 and 443 are open, and that "
        "the proxy is running. If it opens from elsewhere, only this machine cannot reach it."
    )


def _advice_for_status(status: int) -> str:
    if status == 400:
        return "Make the proxy pass on the Host header as the browser sent it."
    if status in (502, 503, 504):
        return "The proxy cannot reach the site. Start it, or read its log for why it has stopped."
    return "Point the domain and the proxy at this site, and run this with the site's own settings."


def _proxy_problems(seen: dict[str, Any], answered: httpx.Headers) -> Iterator[Finding]:
    def problem(found: str, advice: str) -> Finding:
        return Finding("Proxy", found, advice)

    own = urlsplit(settings.PUBLIC_URL)
    forwarded = [each.strip() for each in (seen["X-Forwarded-For"] or "").split(",")]
    is_passed_on = forwarded[-1] not in ("", CLAIMED_ADDRESS)
    if is_passed_on and seen["client"] not in forwarded:
        yield problem(
            f"The proxy at {seen['client']} is not believed, so all players share its address.",
            f"Add {seen['client']} to BROADSIDE_PROXIES, and restart.",
        )
    elif seen["scheme"] != own.scheme:
        yield problem(
            "The site cannot tell that a request came by https.",
            "Make the proxy send X-Forwarded-Proto, and name the proxy in BROADSIDE_PROXIES.",
        )
    if settings.PROXIES and not is_passed_on:
        yield problem(
            "The proxy does not say whom a request is from, so limits on an address do not work.",
            "Make the proxy add the client's address to X-Forwarded-For.",
        )
    if seen["Host"] != own.netloc:
        yield problem(f"The site is asked for as “{seen['Host']}”.", _advice_for_status(400))
    if seen["Origin"] != settings.PUBLIC_URL:
        yield problem(
            "The proxy changes the Origin header, so forms can be refused.",
            "Make it leave that header alone.",
        )
    if "no-referrer" in answered.get_list("Referrer-Policy", split_commas=True):
        yield problem(
            "The proxy adds “Referrer-Policy: no-referrer”, so browsers send every form with "
            "“Origin: null”, and it is refused.",
            "Take that header out of the proxy's settings. The site sends its own.",
        )
