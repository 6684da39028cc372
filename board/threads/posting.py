"""Starting threads and posting in them."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import F, Model, QuerySet
from django.dispatch import Signal

from accounts.models import User, player_called
from board import access, markup
from board.access import MINUTE, check_may_post, check_unlocked, may_edit
from board.locks import in_turns
from board.models import Forum, Notice, Post, ReadMarker, Revision, Seat, Thread
from board.notices.mentions import named_in
from board.notices.notifying import notify
from board.prepared import Blank, Prepared
from board.referee import NotAllowed, Refusal
from board.threads import (
    announcements,
    illustrations,
    members,
    quotations,
    search,
    voices,
    whispers,
)
from board.time import now

MOST_EDITS = 50
ERASED = "[i]Erased when its author left.[/i]"
ERASED_AT_ONCE = 200
LOCKED = Prepared(
    lambda: (
        Thread.objects.select_for_update(no_key=True, of=["self"])
        .select_related("forum")
        .filter(pk=Blank("thread"))
    )
)
talked = Signal()  # of talk in a forum with members, for its game. A receiver may refuse it


@transaction.atomic
def start_thread(
    *, player: User, forum: Forum, title: str, text: str, voice: str = "", announce_for: int = 0
) -> Post:
    """`announce_for` is the days for which a moderator puts it on the home page."""
    thread = Thread.objects.create(forum=forum, title=title, author=player)
    if announce_for:
        announcements.announce(moderator=player, thread=thread, days=announce_for)
    return reply(player=player, thread_id=thread.pk, text=text, voice=voice)


@transaction.atomic
def reply(
    *,
    player: User,
    thread_id: int,
    text: str,
    voice: str = "",
    whisper_to: Collection[int] | None = None,
) -> Post:
    """Talk: a post with no move. In a fight it is out of character, unless it has a voice."""
    thread = lock(thread_id)
    if not text:
        raise Refusal("Write something first.")
    access.check_may_post_in(player, thread)
    check_may_post(player, text)
    if player.posts.filter(created_at__gt=now() - MINUTE, thread=thread, text=text).exists():
        raise Refusal("You have just posted this, so it was not posted again.")
    voices.check_own(player, voice, thread.forum)
    if not player.markers.filter(thread=thread).update(voice=voice) and voice:
        player.markers.create(thread=thread, voice=voice)
    hearers = whispers.hearers_of(player, thread, text, whisper_to)
    post = add_post(
        thread, kind=Post.Kind.TALK, author=player, text=text, voice=voice, hearers=hearers
    )
    if thread.forum.has_members:
        talked.send(Post, post=post)
    return post


def lock(thread_id: int) -> Thread:
    """Posts and log entries are both numbered under this one lock."""
    for thread in LOCKED(thread=thread_id):
        return thread
    raise Thread.DoesNotExist


def raise_version(thread: Thread) -> None:
    """Tell open pages of a change that made no post. The caller holds the lock."""
    thread.version += 1
    thread.save(update_fields=["version"])


def raise_version_on_commit(thread_id: int) -> None:
    """As `raise_version`, for a caller who may not hold the lock."""
    thread = Thread.objects.filter(pk=thread_id)
    transaction.on_commit(lambda: thread.update(version=F("version") + 1))


def raise_edition(threads: QuerySet[Thread]) -> None:
    """For a change to how old posts look, which cached pages would not show.

    It waits for the commit, since a thread is locked before a sheet and never after.
    """
    transaction.on_commit(lambda: threads.update(edition=F("edition") + 1))


def redraw_voice(sheet: Model) -> None:
    """Its name or its face has changed."""
    raise_edition(Thread.objects.filter(voices.threads_with(sheet)))


def show_picture(seats: QuerySet[Seat], picture_id: int | None) -> None:
    seats.update(picture=picture_id)
    raise_edition(Thread.objects.filter(pk__in=seats.values("match")))


def add_post(
    thread: Thread,
    *,
    kind: Post.Kind,
    author: User | None,
    text: str,
    hearers: Collection[int] | None = None,
    **details: Any,
) -> Post:
    """The caller holds the thread's lock, and has checked who may post.

    With `hearers`, even none, it is a whisper.
    """
    if author and hearers is None:
        whispers.check_quotes_none(author, thread, text)
    html = _rendered(text, thread.pk)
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
        is_whisper=hearers is not None,
        **details,
    )
    if hearers:
        post.hearers.set(hearers)
    if text or post.number == 1:
        search.index(post)
    illustrations.note_use(post)
    notify_readers(post)
    return post


@transaction.atomic
def edit(*, player: User, post: Post, text: str) -> Post:
    """The earlier text stays in public, and the move is not touched."""
    thread = lock(post.thread_id)
    post = thread.posts.get(pk=post.pk)
    if not may_edit(player, post):
        raise NotAllowed("You can edit only your own prose, while it is on show.")
    check_unlocked(thread)
    access.check_member(player, thread.forum)
    access.check_may_write(player)
    if not post.is_whisper:
        whispers.check_quotes_none(player, thread, text)
    if not text and post.kind == Post.Kind.TALK:
        raise Refusal("Write something first.")
    if post.revisions.count() >= MOST_EDITS:
        raise Refusal(f"A post can be edited at most {MOST_EDITS} times.")
    if text != post.text:
        post.revisions.create(text=post.text, html=post.html)
        _rewrite(thread, post, text)
        illustrations.note_use(post)
        _notify_named(post, earlier=post.revisions.values_list("html", flat=True))
    return post


def erase(post: Post) -> None:
    """For a player who is leaving. Its history goes too."""
    _erase(post.thread_id, [post])


def erase_talk_of(player: User) -> None:
    """A few posts to a transaction, so that nobody waits long for the lock."""
    talk = player.posts.filter(kind=Post.Kind.TALK).exclude(text=ERASED)
    posts = talk.only("thread", "number", "author").order_by("thread", "number")
    batches = groupby(enumerate(posts), lambda at: (at[1].thread_id, at[0] // ERASED_AT_ONCE))
    for (thread_id, _), batch in in_turns(batches):
        _erase(thread_id, [post for _, post in batch])


@transaction.atomic
def _erase(thread_id: int, posts: list[Post]) -> None:
    raise_version(thread := lock(thread_id))
    ids, html = [post.pk for post in posts], markup.render(ERASED)
    Revision.objects.filter(post__in=ids).delete()
    Post.objects.filter(pk__in=ids).update(
        text=ERASED, html=html, voice="", edited_at=now(), version=thread.version
    )
    for post in posts:
        post.thread, post.html = thread, html
        search.index(post)


def replace_mirrored(post: Post, text: str) -> None:
    """For words that the site has copied from another, which keep no history."""
    thread = lock(post.thread_id)
    raise_version(thread)
    post.text, post.thread = text, thread
    post.save(update_fields=["text"])
    redraw(post)


def _rewrite(thread: Thread, post: Post, text: str) -> None:
    raise_version(thread)
    post.text, post.html = text, _rendered(text, thread.pk)
    post.edited_at, post.version = now(), thread.version
    post.save(update_fields=["text", "html", "edited_at", "version"])
    search.index(post)


def _rendered(text: str, thread_id: int) -> str:
    html = markup.render(text)  # first, since it refuses what is past a limit
    shown = quotations.as_shown(text, thread_id)
    return html if shown == text else markup.render_stored(shown)


def _rendered_again(text: str, thread_id: int) -> str:
    return markup.render_stored(quotations.as_shown(text, thread_id))


def redraw(post: Post) -> bool:
    """The caller holds the thread's lock. Returns whether the post now reads otherwise."""
    html = _rendered_again(post.text, post.thread_id)
    if html == post.html:
        return False
    post.html = html
    post.save(update_fields=["html"])
    mark_changed(post)
    search.index(post)
    return True


def redraw_version(version: Revision) -> None:
    version.html = _rendered_again(version.text, version.post.thread_id)
    version.save(update_fields=["html"])


def mark_changed(post: Post) -> None:
    """The caller has raised its thread's version."""
    version = Thread.objects.filter(pk=post.thread_id).values("version")
    Post.objects.filter(pk=post.pk).update(version=version)


UNTOLD_FOLLOWERS = Prepared(
    lambda: ReadMarker.objects.filter(
        thread=Blank("thread"), following=True, was_told=False
    ).values_list("player", flat=True)
)


def notify_readers(post: Post) -> None:
    """A follower hears of one new post, and of no more until they look."""
    thread, author = post.thread, post.author_id or 0
    if post.is_whisper:
        hearers = {*post.hearers.all(), *members.players(thread.forum, narrators=True)}
        words = f"{post.author} whispers in “{thread}”"
        notify((each for each in hearers if each.pk != author), Notice.Kind.MENTION, words, post)
        return
    named = _notify_named(post) if post.author and post.author.is_active else set()
    if ids := set(UNTOLD_FOLLOWERS(thread=thread.pk)) - {author}:
        thread.markers.filter(player__in=ids).update(was_told=True)
        followers = set(User.objects.filter(pk__in=ids)) - named
        notify(followers, Notice.Kind.REPLY, f"There is a new post in “{thread}”", post)


def _notify_named(post: Post, earlier: Iterable[str] = ()) -> set[User]:
    """Those whom it mentions or quotes, unless an earlier version did. Returns who was told."""
    mentions, speakers = named_in(post.html)
    if mentions or speakers:
        for old_mentions, old_speakers in map(named_in, earlier):
            mentions, speakers = mentions - old_mentions, speakers - old_speakers
    told: set[User] = set()
    for verb, players in (
        ("mentioned", filter(None, map(player_called, mentions))),
        ("quoted", quotations.players_behind(speakers, post.thread_id)),
    ):
        if new := {each for each in players if each.pk != post.author_id} - told:
            notify(new, Notice.Kind.MENTION, f"{post.author} {verb} you in “{post.thread}”", post)
            told |= new
    return told
