"""Changing a post or a title that has been posted."""

from django.db import transaction

from accounts.models import User
from board import permissions, rate_limits, stored_tasks
from board.models import Post, Revision, Thread
from board.notifications import notify
from board.referee import NotAllowed, Refusal
from board.search import index
from board.threads import notifications, posting, prose, rerender, whispers
from board.time import now

MOST_EDITS = 50


@transaction.atomic
def edit(*, player: User, post: Post, text: str) -> Post:
    """Edits the prose but not the move. Removed words are also cut from quotations of the post."""
    this_post = Post.objects.filter(pk=post.pk)
    rerender.lock_with_quoting_threads(this_post)
    thread = posting.lock(post.thread_id)
    post = thread.posts.get(pk=post.pk)
    if not permissions.may_edit(player, post):
        raise NotAllowed("You can edit only your own prose, while it is on show.")
    _check_may_change(player, thread)
    if not text and post.kind == Post.Kind.TALK:
        raise Refusal("Write something first.")
    if text == post.text:
        return post
    if post.revisions.count() >= MOST_EDITS:
        raise Refusal(f"A post can be edited at most {MOST_EDITS} times. It can still be deleted.")
    rate_limits.use(rate_limits.EDITS, player.pk)
    save_revisions([post])
    prose.write(post, text, writer=player, audience=whispers.audience(post))
    posting.raise_version(thread)
    post.edited_at, post.version = now(), thread.version
    post.save()
    prose.link(post)
    index.index(post)
    rerender.shorten_quotations_of(this_post)
    notifications.notify_of_edit(post, earlier=post.revisions.values_list("html", flat=True))
    return post


def save_revisions(posts: list[Post]) -> None:
    """Saves each post's current text as a revision."""
    versions = Revision.objects.bulk_create(
        Revision(post=post, text=post.text, html=post.html, full_text=post.full_text)
        for post in posts
        if post.text
    )
    for version in versions:
        prose.link(version, is_new=True)


@transaction.atomic
def rename(*, player: User, thread: Thread, title: str) -> Thread:
    thread = posting.lock(thread.pk)
    if reason := permissions.why_no_rename(player, thread):
        raise NotAllowed(reason)
    _check_may_change(player, thread)
    permissions.check_not_removed(player, [title], [thread.pk])
    set_title(thread, title)
    return thread


def set_title(thread: Thread, title: str) -> None:
    """The caller holds the thread's lock."""
    old_title, thread.title = thread.title, title
    thread.save(update_fields=["title"])
    index.index_title(thread)
    notify.retitle(thread, old_title)
    stored_tasks.expire(forum_id=thread.forum_id)


def replace_mirrored(post: Post, text: str, *, is_taken_down: bool) -> None:
    """Replaces the text of a post that is copied from an RMB. No revision is kept."""
    this_post = Post.objects.filter(pk=post.pk)
    rerender.lock_with_quoting_threads(this_post)
    this_post.update(deleted_at=now() if is_taken_down else None)
    before = (post := this_post.get()).text
    rerender.rerender_row(post, text)
    rerender.shorten_quotations_of(this_post, before)


def _check_may_change(player: User, thread: Thread) -> None:
    permissions.check_unlocked(thread)
    permissions.check_member(player, thread.forum)
    permissions.check_may_write(player)
