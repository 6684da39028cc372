"""Starting threads and posting in them."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import F, Model, QuerySet

from accounts.models import User
from board import jobs, newcomers, permissions, personas
from board.models import Forum, Post, Seat, Thread
from board.rate_limits import MINUTE
from board.referee import Refusal
from board.search import index
from board.threads import announcements, holding, notifications, prose, whispers
from board.time import now

LOCKED = Thread.objects.select_for_update(no_key=True, of=["self"]).select_related("forum")


@transaction.atomic
def start_thread(
    *, player: User, forum: Forum, title: str, text: str, persona: str = "", announce_for: int = 0
) -> Post:
    """`announce_for` is the days for which a moderator puts it on the home page."""
    permissions.check_game_is_on(forum.game)
    thread = Thread.objects.create(forum=forum, title=title, author=player)
    post = reply(player=player, thread_id=thread.pk, text=text, persona=persona)
    newcomers.use(player, threads=1)
    if announce_for:
        announcements.announce(moderator=player, thread=thread, days=announce_for)
    return post


@transaction.atomic
def reply(
    *,
    player: User,
    thread_id: int,
    text: str,
    persona: str = "",
    whisper_to: Collection[int] | None = None,
) -> Post:
    """Adds a post with no move. In a fight it is out of character, unless it has a persona."""
    thread = lock(thread_id)
    if not text:
        raise Refusal("Write something first.")
    permissions.check_may_post_in(player, thread)
    permissions.check_may_post(player, text)
    if player.posts.filter(created_at__gt=now() - MINUTE, thread=thread, text=text).exists():
        raise Refusal("You have just posted this, so it was not posted again.")
    personas.check_own(player, persona, thread.forum)
    if not player.markers.filter(thread=thread).update(persona=persona) and persona:
        player.markers.create(thread=thread, persona=persona)
    recipients = None if whisper_to is None else whispers.recipients_of(player, thread, whisper_to)
    post = add_post(
        thread,
        kind=Post.Kind.TALK,
        author=player,
        text=text,
        persona=persona,
        recipients=recipients,
    )
    if thread.forum.has_members:
        personas.after_talk(post)
    return post


def lock(thread_id: int) -> Thread:
    """Posts and log entries are both numbered under this one lock."""
    return LOCKED.get(pk=thread_id)


def raise_version(thread: Thread, counter: str = "version") -> None:
    """Tell open pages of a change that made no post. The caller holds the lock."""
    setattr(thread, counter, getattr(thread, counter) + 1)
    thread.save(update_fields=[counter])


def raise_version_on_commit(thread_id: int) -> None:
    """As `raise_version`, for a caller who may not hold the lock."""
    jobs.after_commit("raise", counter="version", threads=[thread_id])


def raise_cache_version(threads: QuerySet[Thread]) -> None:
    """Invalidates the threads' cached pages, after a change to how old posts look.

    It runs after the commit, since a thread must be locked before a sheet and never after.
    """
    if ids := list(threads.values_list("pk", flat=True)):
        jobs.after_commit("raise", counter="cache_version", threads=ids)


@jobs.register("raise")
def _raise(counter: str, threads: list[int]) -> None:
    Thread.objects.filter(pk__in=threads).update(**{counter: F(counter) + 1})


def rerender_persona(sheet: Model) -> None:
    """Invalidates the cached pages that show a sheet's name or avatar."""
    raise_cache_version(Thread.objects.filter(personas.threads_with(sheet)))


def show_picture(seats: QuerySet[Seat], picture_id: int | None) -> None:
    seats.update(picture=picture_id)
    raise_cache_version(Thread.objects.filter(pk__in=seats.values("fight")))


def add_post(
    thread: Thread,
    *,
    kind: Post.Kind,
    author: User | None,
    text: str,
    recipients: Collection[int] | None = None,
    **details: Any,
) -> Post:
    """The caller holds the thread's lock, and has checked who may post.

    With `recipients`, even none, it is a whisper. If a turn's text is past a new account's limits,
    the turn is posted without it. For any other post, PastALimit is raised.
    """
    post = Post(
        thread=thread, kind=kind, author=author, is_whisper=recipients is not None, **details
    )
    past_limit = None
    try:
        if text and author and author.is_active and not post.by_order:
            prose.write(post, text, writer=author, audience={author.pk, *(recipients or ())})
        elif text and author:  # never refused, since no player is present to correct it
            prose.write_checked(post, text, writer=author)
        elif text:
            prose.set_text(post, text)
    except newcomers.PastALimit as limit:
        if kind != Post.Kind.TURN:
            raise
        past_limit = limit
    thread.post_count += 1
    thread.version += 1
    thread.last_post_at = now()
    if author and author.is_active and not post.is_whisper:
        thread.last_poster = author
    thread.save(update_fields=["post_count", "version", "last_post_at", "last_poster"])
    post.number, post.version = thread.post_count, thread.version
    post.save()
    if recipients:
        post.recipients.set(recipients)
    if text or post.number == 1:
        index.index(post)
    prose.link(post, is_new=True)
    if author and past_limit:
        holding.hold(author, text, past_limit, **holding.place_of(post))
    notifications.notify_of(post)
    return post
