"""The parts of a thread's page that are the same for every reader, kept once rendered.

Each process keeps its own. Nothing is ever invalidated: what is kept is checked against the
thread's row, which every request reads afresh. A whisper is kept twice, as a bare line and in
full, and `access.hears` picks one for each reader.
"""

import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from hashlib import sha256
from typing import NamedTuple

from cachetools import LRUCache
from django.template.loader import get_template
from django.utils.safestring import mark_safe
from django.utils.timezone import get_current_timezone_name

from board import access
from board.models import POSTS_PER_PAGE, Post, Thread
from board.prepared import Blank, Prepared
from board.threads import whispers
from board.time import now

MOST_BYTES = 32 * 1024 * 1024
OVERHEAD = 1024  # bytes that an entry takes besides its text
END_OF_A_POST = "</article>"  # no prose can hold it

# Posts keep their numbers, so a page is a range and costs the same anywhere.
CHANGED_ON_PAGE = Prepared(
    lambda: Post.objects.for_display().filter(
        thread=Blank("thread"),
        number__gt=Blank("after"),
        number__lte=Blank("last"),
        version__gt=Blank("since"),
    )
)


Key = tuple[int, str, str]  # a thread, a part of it, and a time zone


class _Piece(NamedTuple):
    html: str
    whispered: str = ""
    audience: Collection[int | None] = ()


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
        last = page * POSTS_PER_PAGE
        posts = CHANGED_ON_PAGE(
            thread=thread.pk, after=last - POSTS_PER_PAGE, last=last, since=since
        )
        for post in posts:
            post.thread = thread
        pieces = {post.number: _Piece(html) for post, html in _rendered(posts)}
        for post in (whispered := whispers.among(posts)):
            post.is_heard = True
        for post, html in _rendered(whispered):
            pieces[post.number] = _Piece(pieces[post.number].html, html, whispers.audience(post))
        return pieces

    return mark_safe(
        "".join(
            whispered if whispered and access.hears(reader, thread.forum, audience) else html
            for html, whispered, audience in _up_to_date(thread, f"page {page}", changed)
        )
    )


def _rendered(posts: list[Post]) -> Iterator[tuple[Post, str]]:
    if posts:
        context = {"posts": posts, "alone": False, "unfolded": False, "stamp": ""}
        pieces = get_template("board/_posts.html").render(context).split(END_OF_A_POST)
        yield from ((post, it + END_OF_A_POST) for post, it in zip(posts, pieces, strict=False))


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
    good_for = thread.edition, now().timestamp() // 60  # the minute keeps "5 minutes ago" true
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
