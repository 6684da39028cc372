"""The parts of a thread's page that are the same for every reader, kept once rendered.

Each process keeps its own. Nothing is ever invalidated: what is kept is checked against the
thread's row, which every request reads afresh.
"""

from collections.abc import Callable

from django.core.cache import caches
from django.template.loader import get_template
from django.utils.safestring import mark_safe
from django.utils.timezone import get_current_timezone_name

from board.models import POSTS_PER_PAGE, Post, Thread
from board.prepared import Blank, Prepared
from board.time import now

# Posts keep their numbers, so a page is a range and costs the same anywhere.
CHANGED_ON_PAGE = Prepared(
    lambda: Post.objects.for_display().filter(
        thread=Blank("thread"),
        number__gt=Blank("after"),
        number__lte=Blank("last"),
        version__gt=Blank("since"),
    )
)


def cached_posts(thread: Thread, page: int) -> str:
    """Renders only the posts that have changed since this page was last read."""
    key = _key(thread, f"page{page}")
    version, rendered = caches["pages"].get(key, (-1, {}))
    if version < thread.version:
        template = get_template("board/_posts.html")
        last = page * POSTS_PER_PAGE
        for post in CHANGED_ON_PAGE(
            thread=thread.pk, after=last - POSTS_PER_PAGE, last=last, since=version
        ):
            post.thread = thread
            rendered[post.number] = template.render({"thread": thread, "posts": [post]})
        caches["pages"].set(key, (thread.version, rendered))
    return mark_safe("".join(rendered[number] for number in sorted(rendered)))


def cached_panel(thread: Thread, render: Callable[[], str]) -> str:
    """For a fight that has started, whose sheets are frozen and change only through its log."""
    return mark_safe(caches["pages"].get_or_set(_key(thread, f"panel{thread.version}"), render))


def _key(thread: Thread, part: str) -> str:
    """The minute is there to keep "5 minutes ago" true."""
    return f"{thread.pk}:{thread.edition}:{part}:{get_current_timezone_name()}:{now():%j%H%M}"
