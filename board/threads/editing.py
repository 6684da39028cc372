"""Changing a post that has been made: editing, erasing and redrawing it."""

from itertools import groupby

from django.db import transaction

from accounts.models import User
from board import access, markup
from board.access import check_unlocked, may_edit
from board.locks import in_turns
from board.models import Post, Revision, Thread
from board.referee import NotAllowed, Refusal
from board.threads import illustrations, quotations, readers, search, whispers
from board.threads.posting import lock, raise_version, rendered
from board.time import now

MOST_EDITS = 50
ERASED = "[i]Erased when its author left.[/i]"
ERASED_AT_ONCE = 200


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
        readers.notify_named(post, earlier=post.revisions.values_list("html", flat=True))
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
    post.text, post.html = text, rendered(text, thread.pk)
    post.edited_at, post.version = now(), thread.version
    post.save(update_fields=["text", "html", "edited_at", "version"])
    search.index(post)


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
