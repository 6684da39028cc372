"""Nobody holds up anybody else's page. These tests call the ASGI application, with no socket."""

import asyncio
from io import BytesIO
from itertools import count
from threading import Event

import pytest

from broadside.server import fair_share, wsgi_replies
from broadside.server.fair_share import AT_ONCE, FairShare
from broadside.server.pages import THREADS, Pages


class Site:
    """/file never ends, /slow waits to be let go, and a session's first letter is its player."""

    def __init__(self):
        self.pages = Pages(self, "player")
        self.parts_made, self.files_closed, self.slow_begun = 0, 0, 0
        self.let_go = Event()

    def __call__(self, environ, start_response):
        start_response("200 OK", [])
        if cookie := environ.get("HTTP_COOKIE"):
            environ["player"] = ord(cookie.removeprefix("sessionid=")[0])
        if environ["PATH_INFO"] == "/slow":
            self.slow_begun += 1
            self.let_go.wait()
        return self._file() if environ["PATH_INFO"] == "/file" else [b"A page."]

    def _file(self):
        try:
            for _ in count():
                self.parts_made += 1
                yield bytes(wsgi_replies.BYTES_A_STEP)
        finally:
            self.files_closed += 1

    def ask(self, path, address, session="", *, parts=None):
        """The reader hangs up after so many parts. With 0 they stay, and read nothing."""
        scope = {"type": "http", "method": "GET", "path": path, "query_string": b""}
        scope |= {"http_version": "1.1", "client": (address, 1)}
        scope["headers"] = [(b"cookie", f"sessionid={session}".encode())] if session else []
        received, hung_up = [], asyncio.Event()

        async def send(message):
            if "body" in message:
                await (asyncio.Event().wait() if parts == 0 else asyncio.sleep(0))
                received.append(message["body"])
            if parts and len(received) >= parts:
                hung_up.set()

        async def read():
            await self.pages(scope, BytesIO(), hung_up.wait, send)
            return received

        return asyncio.create_task(read())


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


def run(scenario):
    """The limit only ends a hang."""
    asyncio.run(asyncio.wait_for(scenario, 30))


@pytest.fixture
def site():
    yield (site := Site())
    site.let_go.set()


def test_stalled_downloads_hold_up_no_page_and_no_other_download(site):
    async def scenario():
        stalled = [site.ask("/file", "192.0.2.1", parts=0) for _ in range(sum(THREADS.values()))]
        await until(lambda: site.parts_made == len(stalled))
        assert await site.ask("/", "192.0.2.1") == [b"A page."]
        assert site.parts_made == len(stalled)  # none is made ahead of its reader
        assert len(await site.ask("/file", "192.0.2.2", parts=5)) >= 5
        await until(lambda: site.files_closed == 1)

    run(scenario())


def test_a_player_cannot_take_every_thread_by_signing_in_often(site):
    async def scenario():
        devices = [(f"192.0.2.{number}", f"t{number}") for number in range(8)]
        for device in devices:
            await site.ask("/", *device)
        slow = [site.ask("/slow", *device) for device in devices]
        await until(lambda: site.slow_begun == AT_ONCE)
        assert await site.ask("/", "192.0.2.1", "grenadia") == [b"A page."]
        assert site.slow_begun == AT_ONCE
        site.let_go.set()
        assert await asyncio.gather(*slow) == [[b"A page."]] * 8

    run(scenario())


def test_visitors_behind_a_proxy_on_loopback_are_not_taken_for_one(site):
    async def scenario():
        slow = [site.ask("/slow", "127.0.0.1") for _ in range(AT_ONCE + 1)]
        await until(lambda: site.slow_begun == len(slow))
        site.let_go.set()
        assert await asyncio.gather(*slow) == [[b"A page."]] * len(slow)

    run(scenario())


def test_a_heavy_client_waits_only_while_it_is_in_the_way(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(fair_share, "monotonic", lambda: 1000 + sum(waits))
    monkeypatch.setattr(fair_share.asyncio, "sleep", sleep)

    async def scenario():
        shares = FairShare()
        heavy, light = shares.client("heavy"), shares.client("light")
        heavy.charge(60)
        async with shares.turn(heavy, "reading"), shares.turn(light, "reading"):
            assert not waits
        async with shares.turn(light, "reading"):
            assert not waits
        async with shares.turn(heavy, "reading"):
            assert 0 < sum(waits) <= fair_share.MOST_DEBT

    run(scenario())
