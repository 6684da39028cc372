"""What a post's template needs. It is drawn twenty times a page, so the work is done here."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from board.addresses import address_of
from board.fights import games
from board.models import Post
from board.threads import search, voices
from board.threads.voices import Voice
from board.web import faces

# A template is slow to find that a key is missing.
USUAL_SLIP = {"lead": "", "share": "", "link": "", "source": ""}

register = template.Library()
register.filter(search.excerpt)


class Byline(NamedTuple):
    voice: Voice | None
    player: str
    player_id: int | None  # none once they have left
    role: str
    is_talk_in_a_fight: bool


class Shown(NamedTuple):
    post: Post
    number: str
    classes: str
    byline: str
    prose: str
    slip: dict[str, Any] | None
    page: str  # the address of its own. A whisper that is not heard has none


@register.filter
def shown(posts: Iterable[Post]) -> Iterator[Shown]:
    posts = [_unheard(it) if it.is_whisper and not it.is_heard else it for it in posts]
    talking = voices.by_key(post.voice for post in posts if post.voice)
    for post in posts:
        voice, entry = talking.get(post.voice) or _of_its_seat(post), getattr(post, "entry", None)
        states = {"undone": post.undone, "voiced": voice, "bookkeeping": post.is_bookkeeping}
        states["whisper"], slip = post.is_whisper, entry.outcome if entry else post.slip
        classes = " ".join([post.kind, *(name for name, holds in states.items() if holds)])
        yield Shown(
            post,
            number=mark_safe(str(post.number)),
            classes=mark_safe(classes),
            byline=_byline_of(post, voice),
            prose=post.prose,
            slip=slip and USUAL_SLIP | slip,
            page=mark_safe(address_of("post", post.pk)) if post.pk else "",
        )


def _unheard(whisper: Post) -> Post:
    return Post(thread_id=whisper.thread_id, number=whisper.number, is_whisper=True)


@register.filter
def list_items(lines: Iterable[str]) -> str:
    return mark_safe("".join(f"<li>{escape(line)}</li>" for line in lines))


@register.simple_tag
def face(kind: str, who: Any) -> str:
    return faces.of(kind, who.name, who.picture_id)


def _of_its_seat(post: Post) -> Voice | None:
    if (seat := post.seat) is None:
        return None
    kind = games.of(post.thread.match).face
    return Voice(seat.name, seat.sheet_url, faces.of(kind, seat.name, seat.picture_id), kind)


def _byline_of(post: Post, voice: Voice | None) -> str:
    if (author := post.author) is None:
        return ""
    is_talk = post.kind == Post.Kind.TALK and hasattr(post.thread, "match")
    role = author.role if author.is_moderator and not voice else ""
    player_id = author.pk if author.is_active or not voice else None
    return _rendered(Byline(voice, author.username, player_id, role, is_talk))


@lru_cache(maxsize=1024)
def _rendered(byline: Byline) -> str:
    """A page has few speakers, and many posts by each."""
    return mark_safe(render_to_string("board/_byline.html", byline._asdict()).strip())
