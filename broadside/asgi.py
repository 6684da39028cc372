"""Pages run as ordinary WSGI on a few threads. Streams run beside them, with no thread each."""

from typing import Any

from a2wsgi import WSGIMiddleware

from broadside.wsgi import application as django

# isort: split
import gc

from board.live.stream import Message, Receive, Send, Streams  # these need the models loaded
from broadside.request_bodies import buffered

# Each kind has its own, so that writers who wait for the lock or a picture hold up no reader.
THREADS = {"reading": 4, "writing": 4, "uploading": 2, "chronicles": 2}

lanes: dict[str, Any] = {
    kind: WSGIMiddleware(django, workers=count)  # type: ignore[arg-type]
    for kind, count in THREADS.items()
}


async def pages(scope: Message, receive: Receive, send: Send) -> None:
    await lanes[_kind_of(scope)](scope, receive, send)


def _kind_of(scope: Message) -> str:
    if "/chronicle" in scope["path"]:  # it is sent as it is written, at its reader's pace
        return "chronicles"
    if scope["method"] in ("GET", "HEAD"):
        return "reading"
    is_upload = dict(scope["headers"]).get(b"content-type", b"").startswith(b"multipart/")
    return "uploading" if is_upload else "writing"


# What is loaded by now lives for ever, and a page's own garbage is seldom in cycles.
gc.freeze()
gc.set_threshold(20_000)

application = Streams(buffered(pages))
