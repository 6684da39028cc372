"""Posts as HTML. A page has twenty, so what a template would do slowly is done here."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from django.template.loader import get_template, render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe

from board import personas
from board.models import Post
from board.personas import Persona

# A template is slow to find that a key is missing.
USUAL_SLIP = {"lead": "", "share": "", "link": "", "source": ""}


class Byline(NamedTuple):
    persona: Persona | None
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
    its_page: str  # the address of its own. A whisper that is not heard has none


def shown(posts: Iterable[Post]) -> Iterator[Shown]:
    posts = [_unheard(it) if it.is_whisper and not it.is_readable else it for it in posts]
    talking = personas.by_key(post.persona for post in posts if post.persona)
    for post in posts:
        persona, entry = (
            talking.get(post.persona) or personas.of_seat(post),
            getattr(post, "entry", None),
        )
        states = {"undone": post.undone, "as-persona": persona, "bookkeeping": post.is_bookkeeping}
        states["whisper"], slip = post.is_whisper, entry.outcome if entry else post.slip
        classes = " ".join([post.kind, *(name for name, holds in states.items() if holds)])
        yield Shown(
            post,
            number=mark_safe(str(post.number)),
            classes=mark_safe(classes),
            byline=_byline_of(post, persona),
            prose=post.prose,
            slip=slip and USUAL_SLIP | slip,
            its_page=mark_safe(reverse("post", args=[post.pk])) if post.pk else "",
        )


def _unheard(whisper: Post) -> Post:
    return Post(thread_id=whisper.thread_id, number=whisper.number, is_whisper=True)


def render_each(posts: Iterable[Post]) -> Iterator[tuple[Post, str]]:
    template, options = (
        get_template("board/threads/_posts.html#post"),
        {"alone": False, "unfolded": False, "stamp": ""},
    )
    for each in shown(posts):
        yield each.post, template.render(options | each._asdict())


def _byline_of(post: Post, persona: Persona | None) -> str:
    if (author := post.author) is None:
        return ""
    is_talk = post.kind == Post.Kind.TALK and hasattr(post.thread, "fight")
    role = author.role if author.is_moderator and not persona else ""
    player_id = author.pk if author.is_active or not persona else None
    return _rendered(Byline(persona, author.username, player_id, role, is_talk))


@lru_cache(maxsize=1024)
def _rendered(byline: Byline) -> str:
    """A page has few speakers, and many posts by each."""
    return mark_safe(render_to_string("board/threads/_byline.html", byline._asdict()).strip())
