"""The calls that we make. None is retried, and none may be made inside a transaction."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.utils.crypto import salted_hmac

from board.images.resize import LARGEST_FILE
from jimothy.nationstates import budget, replies
from jimothy.nationstates.replies import (
    Message,
    NationFacts,
    NotFound,
    RegionFacts,
    Silent,
    Unavailable,
)

PATIENCE = 2.0  # seconds for a whole call, so that an attack still goes through in three
PATIENCE_FOR_A_CODE = 10.0  # since checking one spends it
PATIENCE_FOR_A_PAGE = 10.0  # of a message board, for which no player waits
POSTS_A_PAGE = 100
MOST_WAITING = 2  # threads in each process, so that there are always some left for other pages
NATION_SHARDS = {
    "q": "name fullname flag region dbid census",
    "scale": str(replies.DEFENSE_FORCES_SCALE),
    "mode": "score",
}

_callers = ThreadPoolExecutor(8, "nationstates")
_waiting = threading.BoundedSemaphore(MOST_WAITING)


def is_on() -> bool:
    return bool(settings.NATIONSTATES_CONTACT)


def nation(nation_id: str) -> NationFacts:
    return replies.nation(_call(nation=nation_id, **NATION_SHARDS))


def verify(nation_id: str, code: str) -> NationFacts | None:
    """The nation, if the code proves that it is the player's. A code works once."""
    query = {"a": "verify", "checksum": code, "token": token(nation_id)}
    try:
        body = _call(PATIENCE_FOR_A_CODE, nation=nation_id, **query, **NATION_SHARDS)
    except Silent as silence:
        raise Silent(f"{silence} It may have spent that code, so get a new one.") from silence
    facts = None if body.strip() == b"0" else replies.nation(body)
    return facts if facts and facts.verified else None


def token(nation_id: str) -> str:
    """Ties a code to this site, so that another site cannot pass one on to us."""
    return salted_hmac("jimothy.verify", nation_id, algorithm="sha256").hexdigest()[:32]


def region(region_id: str) -> RegionFacts:
    return replies.region(
        _call(region=region_id, q="name governor delegate delegateauth officers embassies")
    )


def dispatch(dispatch_id: str) -> str:
    return replies.dispatch(_call(q="dispatch", dispatchid=dispatch_id))


def messages(region_id: str, from_id: int | None) -> list[Message]:
    """A page of its message board, from that post on, or else the latest."""
    query = {"q": "messages", "limit": str(POSTS_A_PAGE)}
    query |= {"fromid": str(from_id)} if from_id else {}
    return replies.messages(_call(PATIENCE_FOR_A_PAGE, region=region_id, **query))


def flag(url: str) -> bytes:
    """Only from the API's own host: a reply must not be able to send us elsewhere."""
    if urlsplit(url)[:2] != urlsplit(settings.NATIONSTATES_URL)[:2]:
        raise Unavailable("That flag is not on NationStates.")
    return _body(*_get(url, None, PATIENCE))


def _call(patience: float = PATIENCE, /, **query: str) -> bytes:
    if not is_on():
        raise Unavailable("This site is not linked to NationStates.")
    budget.spend()
    query["v"] = settings.NATIONSTATES_VERSION
    response, body = _get(settings.NATIONSTATES_URL, query, patience)
    budget.obey(response.status_code, response.headers)
    return _body(response, body)


def _body(response: httpx.Response, body: bytes) -> bytes:
    if response.status_code == 404:
        raise NotFound("NationStates knows nothing by that name.")
    if response.status_code != 200:
        raise Unavailable(f"NationStates turned us away (status {response.status_code}).")
    return body


def _get(url: str, query: dict[str, str] | None, patience: float) -> tuple[httpx.Response, bytes]:
    """On another thread, since httpx's own time limits apply to each step and not to the whole."""
    if not _waiting.acquire(blocking=False):
        raise Unavailable("NationStates is slow to answer just now. Try again in a moment.")
    try:
        return _callers.submit(_download, url, query, time.monotonic() + patience).result(patience)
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
    with httpx.stream("GET", url, params=query, headers=headers, timeout=left) as response:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > LARGEST_FILE or time.monotonic() > give_up:
                raise TimeoutError
    return response, body
