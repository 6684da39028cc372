"""Calls to the API. None is retried, and none may be made inside a transaction."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.utils.crypto import salted_hmac

from board.images.resize import LARGEST_FILE
from jimothy.nationstates import rate_limit, responses
from jimothy.nationstates.responses import NotFound, Silent, Unavailable

TIMEOUT = 2.0  # seconds for a whole call, so that an attack still goes through in three
VERIFY_TIMEOUT = 10.0  # longer, because a code can be checked only once
RMB_TIMEOUT = 10.0  # longer, because no player waits for it
POSTS_A_PAGE = 100
MOST_WAITING = 2  # threads in each process, so that there are always some left for other pages
NATION_SHARDS = {
    "q": "name fullname flag region dbid census",
    "scale": str(responses.DEFENSE_FORCES_SCALE),
    "mode": "score",
}

_callers = ThreadPoolExecutor(8, "nationstates")
_waiting = threading.BoundedSemaphore(MOST_WAITING)
_ssl_context = cache(httpx.create_ssl_context)  # loading the certificates is slow


def is_on() -> bool:
    return bool(settings.NATIONSTATES_CONTACT)


def nation(nation_id: str) -> responses.NationFacts:
    return responses.nation(_call(nation=nation_id, **NATION_SHARDS))


def verify(nation_id: str, code: str) -> responses.NationFacts | None:
    """The nation, if the code proves that it is the player's. A code works once."""
    query = {"a": "verify", "checksum": code, "token": token(nation_id)}
    try:
        body = _call(VERIFY_TIMEOUT, nation=nation_id, **query, **NATION_SHARDS)
    except Silent as silence:
        raise Silent(f"{silence} It may have spent that code, so get a new one.") from silence
    facts = None if body.strip() == b"0" else responses.nation(body)
    return facts if facts and facts.verified else None


def token(nation_id: str) -> str:
    """Ties a verification code to this site, so that another site cannot reuse it here."""
    return salted_hmac("jimothy.verify", nation_id, algorithm="sha256").hexdigest()[:32]


def region(region_id: str) -> responses.RegionFacts:
    shards = "name governor delegate delegateauth officers embassies"
    return responses.region(_call(region=region_id, q=shards))


def dispatch(dispatch_id: str) -> str:
    return responses.dispatch(_call(q="dispatch", dispatchid=dispatch_id))


def messages(region_id: str, from_id: int | None) -> list[responses.Message]:
    """A page of the region's RMB, starting at `from_id`, or else the latest page."""
    query = {"q": "messages", "limit": str(POSTS_A_PAGE)}
    query |= {"fromid": str(from_id)} if from_id else {}
    return responses.messages(_call(RMB_TIMEOUT, region=region_id, **query))


def flag(url: str) -> bytes:
    """Downloads only from the API's own host, so that a reply cannot direct us elsewhere."""
    if urlsplit(url)[:2] != urlsplit(settings.NATIONSTATES_URL)[:2]:
        raise Unavailable("That flag is not on NationStates.")
    return _body(*_get(url, None, TIMEOUT))


def _call(timeout: float | None = None, /, **query: str) -> bytes:
    if not is_on():
        raise Unavailable("This site is not linked to NationStates.")
    rate_limit.spend()
    query["v"] = settings.NATIONSTATES_VERSION
    response, body = _get(settings.NATIONSTATES_URL, query, timeout or TIMEOUT)
    rate_limit.obey(response.status_code, response.headers)
    return _body(response, body)


def _body(response: httpx.Response, body: bytes) -> bytes:
    if response.status_code == 404:
        raise NotFound("NationStates knows nothing by that name.")
    if response.status_code != 200:
        raise Unavailable(f"NationStates turned us away (status {response.status_code}).")
    return body


def _get(url: str, query: dict[str, str] | None, timeout: float) -> tuple[httpx.Response, bytes]:
    """Uses another thread for a total timeout, since httpx's timeouts apply to each step."""
    if not _waiting.acquire(blocking=False):
        raise Unavailable("NationStates is slow to answer just now. Try again in a moment.")
    try:
        return _callers.submit(_download, url, query, time.monotonic() + timeout).result(timeout)
    except (TimeoutError, httpx.HTTPError, httpx.InvalidURL) as error:
        raise Silent("NationStates did not answer.") from error
    finally:
        _waiting.release()


def _download(
    url: str, query: dict[str, str] | None, give_up: float
) -> tuple[httpx.Response, bytes]:
    agent = f"Broadside/{version('broadside')} ({settings.NATIONSTATES_CONTACT})".encode()
    headers, body = {b"User-Agent": agent}, b""
    left = max(give_up - time.monotonic(), 0)
    with httpx.stream(
        "GET", url, params=query, headers=headers, timeout=left, verify=_ssl_context()
    ) as response:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > LARGEST_FILE or time.monotonic() > give_up:
                raise TimeoutError
    return response, body
