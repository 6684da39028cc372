"""Serves a WSGI application from ASGI, on a few threads that are shared fairly."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any
from wsgiref.types import WSGIApplication

from a2wsgi.wsgi import build_environ
from cachetools import LRUCache
from django.conf import settings
from django.db import close_old_connections
from django.http import parse_cookie

from broadside.server.fair_share import MOST_CLIENTS, Client, FairShare
from broadside.server.wsgi_replies import Reply

if TYPE_CHECKING:  # the benchmark serves other sites with this module, which have no `board`
    from board.live.stream import Receive, Send

# Separate pools, so that requests that wait for the write lock or an upload delay no reader.
THREADS = {"reading": 4, "writing": 4, "uploading": 2, "downloading": 2}
LOOPBACK = ("127.0.0.1", "::1")


class Pages:
    def __init__(self, application: WSGIApplication, player_key: str = "") -> None:
        """The application puts the id of a signed-in player in the environment, at `player_key`."""
        self.application, self.player_key = application, player_key
        self._pools = {kind: ThreadPoolExecutor(count, kind) for kind, count in THREADS.items()}
        self._shares = FairShare()
        self._players: LRUCache[str, int] = LRUCache(MOST_CLIENTS)  # by session key

    async def __call__(self, scope: Any, body: Any, receive: Receive, send: Send) -> None:
        reply = Reply(self.application, dict(build_environ(scope, body)))
        part = await self._step(reply, _kind_of(reply.environ))
        await send(
            {"type": "http.response.start", "status": reply.status, "headers": reply.headers}
        )
        if not reply.is_whole:
            part = await self._download(reply, part, receive, send)
        await send({"type": "http.response.body", "body": part})

    async def _download(self, reply: Reply, part: bytes, receive: Receive, send: Send) -> bytes:
        """Sends all but the last part. The next is made only once the reader has taken one."""
        hung_up = asyncio.ensure_future(receive())
        try:
            while not (reply.is_whole or hung_up.done()):
                await send({"type": "http.response.body", "body": part, "more_body": True})
                part = await self._step(reply, "downloading")
        finally:
            hung_up.cancel()
            if not reply.is_whole:
                self._pools["downloading"].submit(reply.close)
        return part

    async def _step(self, reply: Reply, kind: str) -> bytes:
        async with self._shares.turn(self._client(reply.environ), kind):
            step = partial(_next_part, reply) if kind == "downloading" else reply.step
            part = await asyncio.get_running_loop().run_in_executor(self._pools[kind], step)
            self._client(reply.environ).charge(reply.seconds)
        return part

    def _client(self, environ: dict[str, Any]) -> Client:
        """A session counts as its address until a page has shown whose it is."""
        session = parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")
        if self.player_key in environ:
            self._players[session] = environ[self.player_key]
        name = self._players.get(session) or environ.get("REMOTE_ADDR")
        # Behind a proxy that is not known as one, every visitor comes from loopback.
        return Client() if name in LOOPBACK else self._shares.client(name)


def _next_part(reply: Reply) -> bytes:
    close_old_connections()  # Django does so only on the thread where a request starts
    return reply.step()


def _kind_of(environ: dict[str, Any]) -> str:
    if environ["REQUEST_METHOD"] in ("GET", "HEAD"):
        return "reading"
    return "uploading" if environ.get("CONTENT_TYPE", "").startswith("multipart/") else "writing"
