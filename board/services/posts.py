"""Starting threads and posting in them."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import DateTimeField, F, QuerySet

from accounts.models import User
from board import markup, restrictions, search
from board.models import Forum, Post, Seat, Thread
from board.notices import events
from board.prepared import Blank, Prepared
from board.referee import NotAllowed, Refusal
from board.time import now

MOST_EDITS = 50
MINUTE = timedelta(minutes=1)
LOCKED = Prepared(lambda: Thread.objects.select_for_update(no_key=True).filter(pk=Blank("thread")))
POSTED_SINCE = Prepared(
    lambda: Post.objects.filter(
        author=Blank("player"), created_at__gt=Blank("since", DateTimeField())
    ).values_list("pk")
)


@transaction.atomic
def start_thread(*, player: User, forum: Forum, title: str, text: str) -> Post:
    thread = Thread.objects.create(forum=forum, title=title, author=player)
    return reply(player=player, thread_id=thread.pk, text=text)


@transaction.atomic
def reply(*, player: User, thread_id: int, text: str) -> Post:
    """Talk: a post with no move, which in a fight is out of character."""
    thread = lock(thread_id)
    if not text:
        raise Refusal("Write something first.")
    check_unlocked(thread)
    check_may_post(player, text)
    if player.posts.filter(created_at__gt=now() - MINUTE, thread=thread, text=text).exists():
        raise Refusal("You have just posted this, so it was not posted again.")
    return add_post(thread, kind=Post.Kind.TALK, author=player, text=text)


def lock(thread_id: int) -> Thread:
    """Posts and log entries are both numbered under this one lock."""
    for thread in LOCKED(thread=thread_id):
        return thread
    raise Thread.DoesNotExist


def check_unlocked(thread: Thread) -> None:
    if thread.locked:
        raise Refusal("A moderator has locked this thread.")


def check_may_post(player: User, text: str) -> None:
    restrictions.check_may_write(player, text)
    limit = settings.POSTS_PER_MINUTE
    if len(POSTED_SINCE(player=player.pk, since=now() - MINUTE)) >= limit:
        raise Refusal(f"A player makes at most {limit} posts a minute. Wait a moment.")


def touch(thread: Thread) -> None:
    """Tell open pages of a change that made no post. The caller holds the lock."""
    thread.version += 1
    thread.save(update_fields=["version"])


def touch_soon(thread_id: int) -> None:
    """As `touch`, for a caller who may not hold the lock."""
    thread = Thread.objects.filter(pk=thread_id)
    transaction.on_commit(lambda: thread.update(version=F("version") + 1))


def redraw(threads: QuerySet[Thread]) -> None:
    """For a change to how old posts look, which cached pages would not show.

    It waits for the commit, since a thread is locked before a sheet and never after.
    """
    transaction.on_commit(lambda: threads.update(edition=F("edition") + 1))


def show_picture(seats: QuerySet[Seat], picture_id: int | None) -> None:
    seats.update(picture=picture_id)
    redraw(Thread.objects.filter(pk__in=seats.values("match")))


def add_post(
    thread: Thread, *, kind: Post.Kind, author: User | None, text: str, **details: Any
) -> Post:
    """The caller holds the thread's lock, and has checked who may post."""
    html = markup.render(text)
    thread.post_count += 1
    thread.version += 1
    thread.last_post_at = now()
    thread.save(update_fields=["post_count", "version", "last_post_at"])
    post = thread.posts.create(
        number=thread.post_count,
        version=thread.version,
        kind=kind,
        author=author,
        text=text,
        html=html,
        **details,
    )
    if text or post.number == 1:
        search.index(post)
    events.posted(post)
    return post


def may_edit(player: User, post: Post) -> bool:
    is_prose = post.kind in (Post.Kind.TALK, Post.Kind.TURN)
    return post.author_id == player.pk and is_prose and not post.hidden


@transaction.atomic
def edit(*, player: User, post: Post, text: str) -> Post:
    """The earlier text stays in public, and the move is not touched."""
    thread = lock(post.thread_id)
    post = thread.posts.get(pk=post.pk)
    if not may_edit(player, post):
        raise NotAllowed("You can edit only your own prose, while it is on show.")
    check_unlocked(thread)
    restrictions.check_may_write(player)
    if not text and post.kind == Post.Kind.TALK:
        raise Refusal("Write something first.")
    if post.revisions.count() >= MOST_EDITS:
        raise Refusal(f"A post can be edited at most {MOST_EDITS} times.")
    if text != post.text:
        post.revisions.create(text=post.text, html=post.html)
        _rewrite(thread, post, text)
    return post


@transaction.atomic
def erase(post: Post) -> None:
    """For a player who is leaving. Its history goes too."""
    post.revisions.all().delete()
    _rewrite(lock(post.thread_id), post, "[i]Erased when its author left.[/i]")


def _rewrite(thread: Thread, post: Post, text: str) -> None:
    touch(thread)
    post.text, post.html = text, markup.render(text)
    post.edited_at, post.version = now(), thread.version
    post.save(update_fields=["text", "html", "edited_at", "version"])
    search.index(post)
