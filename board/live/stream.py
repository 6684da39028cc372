"""The Server-Sent Events endpoint: plain ASGI, because a Django view holds a thread per reader."""

import asyncio
import re
import signal
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http import parse_cookie

from board.live.watcher import Cursor, Watcher

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

PATH = re.compile(r"/threads/([0-9]{1,15})/stream/")
SINCE = re.compile(rb"since=([0-9]{1,9})")
MOST_PER_CLIENT = 50
SECONDS_BETWEEN_PINGS = 15
PING = b"event: ping\ndata: .\n\n"  # tells the page that no proxy is holding the stream back
HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


class Streams:
    """Answers `/threads/N/stream/?since=VERSION`, and hands every other request to the pages."""

    def __init__(self, pages: Application) -> None:
        self.pages = pages
        self.watcher = Watcher()
        self._hang_ups: set[asyncio.Task[None]] = set()
        self._clients: list[str] = []  # one for each open stream

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
        elif cursor := _cursor(scope):
            await self._admit(scope["client"][0], cursor, receive, send)
        else:
            await self.pages(scope, receive, send)

    async def _admit(self, client: str, cursor: Cursor, receive: Receive, send: Send) -> None:
        """Applies the limits on streams. A page whose stream is refused polls instead."""
        if len(self._clients) >= settings.MOST_STREAMS:
            return await refuse(send, 503, f"At most {settings.MOST_STREAMS} streams are kept.")
        # Behind a proxy that is not known as one, everybody comes from loopback.
        if client not in ("127.0.0.1", "::1") and self._clients.count(client) >= MOST_PER_CLIENT:
            return await refuse(send, 429, f"One address has at most {MOST_PER_CLIENT} streams.")
        self._clients.append(client)
        try:
            if admitted := await self.watcher.admit(cursor):
                return await self._stream(admitted, receive, send)
            return await refuse(send, 404, "There is no such thread.")
        except DatabaseError:
            return await refuse(send, 503, "The database is away.")
        finally:
            self._clients.remove(client)

    async def _stream(self, cursor: Cursor, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        hang_up = asyncio.create_task(_until_disconnected(receive))
        self._hang_ups.add(hang_up)
        event, body = self.watcher.next_event(cursor), PING
        try:
            while body and not hang_up.done():
                await send({"type": "http.response.body", "body": body, "more_body": True})
                either: list[asyncio.Future[Any]] = [event, hang_up]
                await asyncio.wait(
                    either, timeout=SECONDS_BETWEEN_PINGS, return_when=asyncio.FIRST_COMPLETED
                )
                body = PING
                if event.done():
                    cursor, body = event.result()
                    event = self.watcher.next_event(cursor)
            await send({"type": "http.response.body"})
        finally:
            event.cancel()
            hang_up.cancel()
            self._hang_ups.discard(hang_up)

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        watching = asyncio.create_task(self.watcher.run())
        for number in (signal.SIGINT, signal.SIGTERM):
            self._hang_up_on(number)
        await send({"type": "lifespan.startup.complete"})
        await receive()
        watching.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    def _hang_up_on(self, number: signal.Signals) -> None:
        """Closes all streams on this signal, since the server waits for open responses to end."""
        loop, stop_server = asyncio.get_running_loop(), signal.getsignal(number)

        def hang_up_all() -> None:
            for hang_up in self._hang_ups:
                hang_up.cancel()

        def handle(number: int, frame: FrameType | None) -> None:
            loop.call_soon_threadsafe(hang_up_all)  # a signal can come while a stream is half open
            if callable(stop_server):
                stop_server(number, frame)

        signal.signal(number, handle)


async def refuse(send: Send, status: int, reason: str, kind: str = "text/plain") -> None:
    headers = [(b"content-type", f"{kind}; charset=utf-8".encode())]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": reason.encode()})


def _cursor(scope: Message) -> Cursor | None:
    path = PATH.fullmatch(scope["path"])
    if not path or scope.get("method") != "GET":
        return None
    since = SINCE.fullmatch(scope["query_string"])
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    session = cookies.get(settings.SESSION_COOKIE_NAME, "")
    return Cursor(int(path[1]), int(since[1]) if since else 0, session)


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
