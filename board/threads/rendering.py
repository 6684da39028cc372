"""Posts as HTML. A page has twenty, so their templates are in Jinja2, which is faster."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from django.db.models import prefetch_related_objects
from django.template import engines
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from accounts.models import User
from board import personas
from board.models import Post
from board.models.threads import thread_url

POST = "board/threads/_post.jinja"


def render_posts(posts: Iterable[Post], template: str = POST, **options: bool) -> str:
    return mark_safe("".join(html for _, html in render_each(posts, template, **options)))


def render_each(
    posts: Iterable[Post], template: str = POST, **options: bool
) -> Iterator[tuple[Post, str]]:
    """A whisper that is not marked as readable is rendered with no text and no author."""
    posts = [_blank(it) if it.is_whisper and not it.is_readable else it for it in posts]
    talking = personas.by_key(post.persona for post in posts if post.persona)
    prefetch_related_objects([it for it in posts if it.kind == Post.Kind.RULING], "ruling")
    show = _macro(template)
    url_of, byline_of = cache(thread_url), cache(_byline)  # a page has few threads and authors
    for post in posts:
        persona = talking.get(post.persona) or personas.of_seat(post)
        states = {
            post.kind: True,
            "undone": post.undone,
            "as-persona": persona,
            "bookkeeping": post.is_bookkeeping,
            "whisper": post.is_whisper,
        }
        is_talk = post.author is not None and post.kind == Post.Kind.TALK
        is_talk_in_a_fight = is_talk and hasattr(post.thread, "fight")
        byline = byline_of(post.author, persona, is_talk_in_a_fight) if post.author else ""
        classes = " ".join(name for name, holds in states.items() if holds)
        slip = post.entry.outcome if hasattr(post, "entry") else post.slip
        yield post, str(show(post, url_of(post.thread_id), byline, classes, slip, **options))


def _macro(template: str) -> Any:
    """Its `show` macro. Calling that costs much less than rendering a template for each post."""
    engine: Any = engines["jinja2"]
    return engine.env.get_template(template).module.show


def _byline(author: User, persona: personas.Persona | None, is_talk_in_a_fight: bool) -> str:
    context = {"author": author, "persona": persona, "is_talk_in_a_fight": is_talk_in_a_fight}
    return mark_safe(render_to_string("board/threads/_byline.jinja", context, using="jinja2"))


def _blank(whisper: Post) -> Post:
    return Post(thread_id=whisper.thread_id, number=whisper.number, is_whisper=True)
