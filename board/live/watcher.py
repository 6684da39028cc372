"""One watcher in each process asks the database which watched threads have changed."""

import asyncio
import logging
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db import close_old_connections
from django.http import HttpRequest

from accounts.models import User
from accounts.sessions import SessionStore, user_of
from board import access
from board.errors import log_errors
from board.live import presence
from board.live.update import render_update
from board.models import Thread

POLL_SECONDS = 0.1
RETRY_SECONDS = 2

THREADS = Thread.objects.select_related("forum")
logger = logging.getLogger(__name__)


class Cursor(NamedTuple):
    thread_id: int
    version: int
    session: str = ""  # the session key, if what is sent depends on the reader
    present: tuple[presence.Present, ...] = ()  # as the stream was last told


class Event(NamedTuple):
    cursor: Cursor  # the stream's, once it has sent this
    body: bytes  # empty once the stream's reader may read no more


class Watcher:
    """Streams wait by cursor, so all who are equally up to date share one rendering."""

    def __init__(self) -> None:
        self._waiting: defaultdict[Cursor, set[asyncio.Future[Event]]] = defaultdict(set)
        self._database = ThreadPoolExecutor(1, "watcher")

    async def admit(self, cursor: Cursor) -> Cursor | None:
        return await asyncio.get_running_loop().run_in_executor(self._database, admitted, cursor)

    def next_event(self, cursor: Cursor) -> asyncio.Future[Event]:
        """Cancel the future to stop waiting."""
        future: asyncio.Future[Event] = asyncio.get_running_loop().create_future()
        self._waiting[cursor].add(future)
        future.add_done_callback(lambda _: self._forget(cursor, future))
        return future

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self._poll()
            except Exception:  # the database may be restarting; the streams stay open meanwhile
                logger.exception("Could not look for changes")
                await asyncio.sleep(RETRY_SECONDS)

    async def _poll(self) -> None:
        if not self._waiting:
            return
        loop = asyncio.get_running_loop()
        events = await loop.run_in_executor(self._database, events_after, list(self._waiting))
        for cursor, event in events.items():
            for future in self._waiting.pop(cursor, ()):
                if not future.done():
                    future.set_result(event)

    def _forget(self, cursor: Cursor, future: asyncio.Future[Event]) -> None:
        if futures := self._waiting.get(cursor):
            futures.discard(future)
            if not futures:
                del self._waiting[cursor]


def admitted(cursor: Cursor) -> Cursor | None:
    """None if the reader may not read the thread. Drops the session if it makes no difference."""
    close_old_connections()
    for thread in THREADS.filter(pk=cursor.thread_id):
        if access.is_public(thread) and not thread.forum.has_members:
            return cursor._replace(session="")
        reader = _reader_of(cursor)
        if access.is_public(thread) and reader.pk not in thread.forum.members_by_id:
            return cursor._replace(session="")
        if access.may_read(reader, thread):
            return cursor
    return None


def _reader_of(cursor: Cursor) -> User | AnonymousUser:
    if not cursor.session:
        return AnonymousUser()
    request = HttpRequest()
    request.session = SessionStore(cursor.session)
    return user_of(request)


def events_after(cursors: list[Cursor]) -> dict[Cursor, Event]:
    """The event for each cursor whose thread has changed. Access is checked for every event.

    It compares each thread's own version, since one site-wide cursor would miss slow commits.
    """
    close_old_connections()
    watched = Thread.objects.filter(pk__in={cursor.thread_id for cursor in cursors})
    rows = watched.values_list("pk", "version", "forum")
    threads = {pk: (version, forum_id) for pk, version, forum_id in rows}
    cursors = [cursor for cursor in cursors if cursor.thread_id in threads]
    present = presence.in_forums({threads[it.thread_id][1] for it in cursors if it.session})
    events, load = {}, cache(lambda pk: THREADS.get(pk=pk))
    for cursor in cursors:
        version, forum_id = threads[cursor.thread_id]
        if version > cursor.version:
            events[cursor] = _changes(load(cursor.thread_id), cursor)
        elif cursor.session and present[forum_id] != cursor.present:
            words = presence.describe(present[forum_id], cursor.thread_id, _reader_of(cursor).pk)
            after = cursor._replace(present=present[forum_id])
            events[cursor] = Event(after, b"event: presence\n" + _data(words))
    return events


def _changes(thread: Thread, cursor: Cursor) -> Event:
    reader, html = _reader_of(cursor), ""
    if not access.may_read(reader, thread):
        return Event(cursor, b"")
    with log_errors(thread):  # a failed render is not retried
        html = render_update(thread, cursor.version, reader)
    after = cursor._replace(version=thread.version)
    return Event(after, f"id: {thread.version}\n".encode() + _data(html))


def _data(text: str) -> bytes:
    lines = "".join(f"data: {line.strip()}\n" for line in text.splitlines() if line.strip())
    return f"{lines}\n".encode()
