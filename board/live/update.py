"""What an open thread page has missed. One rendering serves every reader."""

from django.template.loader import render_to_string

from board.fights import games
from board.models import POSTS_PER_PAGE, Thread


def panel_of(thread: Thread) -> str:
    if not hasattr(thread, "match"):
        return ""
    return games.of(thread.match).panel(games.load(thread.match))


def render_update(thread: Thread, since: int) -> str:
    changed = thread.posts.for_display().filter(version__gt=since, version__lte=thread.version)
    posts = list(changed[: POSTS_PER_PAGE + 1])
    for post in posts:
        post.thread = thread
    context = {
        "thread": thread,
        "posts": posts[:POSTS_PER_PAGE],
        "incomplete": len(posts) > POSTS_PER_PAGE,
        "panel": panel_of(thread),
    }
    return render_to_string("board/_update.html", context)
