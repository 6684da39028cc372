"""Pages run as ordinary WSGI on a few threads. Streams run beside them, with no thread each."""

import gc
from contextlib import suppress
from typing import Any

from a2wsgi import WSGIMiddleware

from broadside.wsgi import application as django

# isort: split
from django.urls import Resolver404, resolve

from board.downloads import is_download
from board.live.stream import Message, Receive, Send, Streams  # these need the models loaded
from broadside.server.request_bodies import buffered

# Separate pools, so that requests that wait for the write lock or an upload delay no reader.
THREADS = {"reading": 4, "writing": 4, "uploading": 2, "downloading": 2}

pools: dict[str, Any] = {
    kind: WSGIMiddleware(django, workers=count)  # type: ignore[arg-type]
    for kind, count in THREADS.items()
}


async def pages(scope: Message, receive: Receive, send: Send) -> None:
    await pools[_kind_of(scope)](scope, receive, send)


def _kind_of(scope: Message) -> str:
    with suppress(Resolver404):
        if is_download(resolve(scope["path"]).func):
            return "downloading"
    if scope["method"] in ("GET", "HEAD"):
        return "reading"
    is_upload = dict(scope["headers"]).get(b"content-type", b"").startswith(b"multipart/")
    return "uploading" if is_upload else "writing"


application = Streams(buffered(pages))

# A page makes thousands of short-lived objects. The default would collect several times in each.
gc.set_threshold(20_000)
