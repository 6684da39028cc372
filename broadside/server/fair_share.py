"""Keeps one account, or one visitor's address, from slowing the site for others.

Python runs one thread at a time, so whoever keeps the processor busy delays everyone. A client has
two requests of a kind under way at most. One that has used much of the processor is also made to
wait, but only while it is in the way of one that has not.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from time import monotonic

from cachetools import LRUCache

AT_ONCE = 2
SHARE = 0.15  # of the processor
# In seconds of waiting. A client starts with the first in hand, and owes the second at most.
MOST_CREDIT, MOST_DEBT = 6.0, 3.0
SECONDS_CROWDED = 2
MOST_CLIENTS = 10_000


class Client:
    def __init__(self) -> None:
        self.paid_at = 0.0
        self.places = defaultdict[str, asyncio.Semaphore](partial(asyncio.Semaphore, AT_ONCE))

    @property
    def debt(self) -> float:
        return max(self.paid_at - monotonic(), -MOST_CREDIT)

    @property
    def is_heavy(self) -> bool:
        return self.debt > -MOST_CREDIT / 3

    def charge(self, seconds: float) -> None:
        self.paid_at = monotonic() + min(self.debt + seconds / SHARE, MOST_DEBT)


class FairShare:
    def __init__(self) -> None:
        self._clients: LRUCache[object, Client] = LRUCache(MOST_CLIENTS)
        self._running: list[Client] = []
        self._crowded_until = 0.0

    def client(self, name: object) -> Client:
        return self._clients.setdefault(name, Client())

    @asynccontextmanager
    async def turn(self, client: Client, kind: str) -> AsyncIterator[None]:
        async with client.places[kind]:
            while client.debt > 0 and monotonic() < self._crowded_until:
                await asyncio.sleep(min(client.debt, SECONDS_CROWDED))
            self._running.append(client)
            if len({each.is_heavy for each in self._running}) > 1:
                self._crowded_until = monotonic() + SECONDS_CROWDED
            try:
                yield
            finally:
                self._running.remove(client)
