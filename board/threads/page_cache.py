"""The parts of a thread's page that are the same for every reader, kept once rendered.

Each process keeps its own. Nothing is ever invalidated: what is kept is checked against the
thread's row, which every request reads afresh. A whisper is kept twice, as a bare line and in
full, and `access.readable_whispers` picks one for each reader.
"""

import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from cachetools import LRUCache
from django.utils.safestring import mark_safe
from django.utils.timezone import get_current_timezone_name

from board import access, blocking
from board.models import POSTS_PER_PAGE, Post, Thread
from board.threads import rendering, whispers
from board.time import now

MOST_BYTES = 32 * 1024 * 1024
OVERHEAD = 1024  # bytes that an entry takes besides its text
UNORDERED = Post.objects.for_display().order_by()  # built once, since that is slow

Key = tuple[int, str, str]  # a thread, a part of it, and a time zone


class _Piece(NamedTuple):
    html: str
    whispered: str = ""
    whisper_id: int = 0
    number: int = 0
    author_id: int | None = None


class _Kept(NamedTuple):
    good_for: object = None
    version: int = -1
    pieces: Mapping[int, _Piece] = {}

    def size(self) -> int:
        return OVERHEAD + sum(sys.getsizeof(text) for it in self.pieces.values() for text in it[:2])


_kept: LRUCache[Key, _Kept] = LRUCache(MOST_BYTES, _Kept.size)
_lock = threading.Lock()


def cached_posts(thread: Thread, page: int, reader: access.Reader = None) -> str:
    """Renders only the posts that have changed since this page was last read."""

    def changed(since: int) -> dict[int, _Piece]:
        last = page * POSTS_PER_PAGE  # posts keep their numbers, so any page is a cheap range
        on_page = last - POSTS_PER_PAGE + 1, last
        rows = UNORDERED.filter(thread=thread.pk, number__range=on_page)
        posts = _in(thread, rows.filter(version__gt=since) if since > 0 else rows)
        pieces = {
            post.number: _Piece(html, number=post.number, author_id=post.author_id)
            for post, html in rendering.render_each(posts)
        }
        for post in (whispered := whispers.among(posts)):
            post.is_readable = True
        for post, html in rendering.render_each(whispered):
            bare = pieces[post.number].html
            pieces[post.number] = _Piece(bare, html, post.pk, post.number, post.author_id)
        return pieces

    pieces = _up_to_date(thread, f"page {page}", changed)
    heard = access.readable_whispers(reader, [it.whisper_id for it in pieces if it.whisper_id])
    shown = {it.number: it.whispered if it.whisper_id in heard else it.html for it in pieces}
    blocked = blocking.blocked_by(reader)
    if theirs := [it.number for it in pieces if it.author_id in blocked]:
        shown |= _folded(thread, theirs, heard)
    return mark_safe("".join(shown.values()))


def _folded(thread: Thread, numbers: list[int], heard: set[int]) -> dict[int, str]:
    """Posts by players whom the reader has blocked. They are rendered for each request."""
    posts = _in(thread, UNORDERED.filter(thread=thread.pk, number__in=numbers))
    for post in posts:
        post.is_folded, post.is_readable = True, post.pk in heard
    return {post.number: html for post, html in rendering.render_each(posts)}


def _in(thread: Thread, rows: Iterable[Post]) -> list[Post]:
    for post in (posts := list(rows)):
        post.thread = thread
    return posts


def cached_part(thread: Thread, name: str, render: Callable[[], str]) -> str:
    """For what changes only with the thread, as a fight does once it has started."""
    return mark_safe(_up_to_date(thread, name, lambda since: {0: _Piece(render())})[0].html)


def remembered(looks: str, render: Callable[[], str]) -> str:
    """For a fragment that depends on nothing but what `looks` spells out."""
    key = 0, sha256(looks.encode()).hexdigest(), ""
    with _lock:
        kept = _kept.get(key)
    if kept is None:
        _keep(key, kept := _Kept(pieces={0: _Piece(render())}))
    return mark_safe(kept.pieces[0].html)


def clear() -> None:
    with _lock:
        _kept.clear()


def _up_to_date(
    thread: Thread, name: str, changed: Callable[[int], dict[int, _Piece]]
) -> list[_Piece]:
    key = thread.pk, name, get_current_timezone_name()
    # The minute keeps "5 minutes ago" true.
    good_for = thread.cache_version, now().timestamp() // 60
    with _lock:
        kept = _kept.get(key, _Kept())
    if kept.good_for != good_for:
        kept = _Kept()
    if kept.version < thread.version:
        kept = _Kept(good_for, thread.version, {**kept.pieces, **changed(kept.version)})
        _keep(key, kept)
    return [kept.pieces[number] for number in sorted(kept.pieces)]


def _keep(key: Key, kept: _Kept) -> None:
    if kept.size() < MOST_BYTES:
        with _lock:
            _kept[key] = kept
