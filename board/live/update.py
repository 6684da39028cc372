"""Renders the posts and the panel that have changed since an open page's version."""

from django.template.loader import render_to_string

from board import access, blocking
from board.fights import games
from board.fights.views.thread import side_panel
from board.models import POSTS_PER_PAGE, Thread
from board.threads import whispers


def render_update(thread: Thread, since: int, reader: access.Reader = None) -> str:
    changed = thread.posts.for_display().filter(version__gt=since, version__lte=thread.version)
    posts = list(changed[: POSTS_PER_PAGE + 1])
    for post in posts:
        post.thread = thread
    whispers.mark_readable(reader, posts)
    blocking.mark_folded(reader, posts)
    context = {
        "thread": thread,
        "posts": posts[:POSTS_PER_PAGE],
        "incomplete": len(posts) > POSTS_PER_PAGE,
        "panel": side_panel(thread, games.load(thread.fight) if hasattr(thread, "fight") else None),
    }
    return render_to_string("board/threads/_update.html", context)
