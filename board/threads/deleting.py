"""An author's deleting of their own posts.

A deleted post keeps its number and any move. Its prose becomes its last revision, and only
moderators can read its revisions, until `purge` deletes those too.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from board import permissions
from board.locks import in_batches
from board.models import Case, Post, Revision, Thread
from board.notifications import notify
from board.referee import NotAllowed
from board.search import index
from board.threads import editing, notifications, posting, rerender
from board.time import now

KEPT_FOR = timedelta(days=30)
AT_ONCE = 250  # posts
PURGED_TITLE = "Deleted thread"


@transaction.atomic
def delete(*, player: User, post: Post) -> Thread:
    """Allowed for a muted player and in a locked thread, since it publishes nothing."""
    this_post = Post.objects.filter(pk=post.pk)
    rerender.lock_with_quoting_threads(this_post)
    thread = posting.lock(post.thread_id)
    post = thread.posts.get(pk=post.pk)
    if reason := permissions.why_no_delete(player, post):
        raise NotAllowed(reason)
    if deletes_thread_too(post):
        thread.hidden = thread.is_deleted = True
        thread.save(update_fields=["hidden", "is_deleted"])
        notify.withdraw(notify.about(thread))
    _delete(this_post)
    return thread


def deletes_thread_too(post: Post) -> bool:
    """Whether it starts a thread that is no fight and has no replies."""
    if post.number != 1 or hasattr(post.thread, "fight"):
        return False
    replies = post.thread.posts.filter(number__gt=1)
    return not replies.exclude(kind=Post.Kind.TALK, deleted_at__isnull=False).exists()


def delete_talk_of(player: User) -> None:
    """Deletes all of a player's posts that have no move, in short transactions."""
    talk = player.posts.filter(kind=Post.Kind.TALK, deleted_at=None).order_by("thread", "number")
    for ids in in_batches(talk.values_list("pk", flat=True), AT_ONCE):
        posts = Post.objects.filter(pk__in=ids)
        with transaction.atomic():
            rerender.lock_with_quoting_threads(posts)
            posts.update(persona="")
            _delete(posts)


def _delete(posts: QuerySet[Post]) -> None:
    """The caller has locked their threads."""
    rerender.mark_changed(posts.values_list("pk", flat=True))
    editing.save_revisions(list(posts))
    Revision.objects.filter(post__in=posts).update(kept_until=now() + KEPT_FOR)
    posts.update(text="", html="", full_text="", deleted_at=now())
    for links, column in ((Post.quoted_posts, "from_post"), (Post.post_images, "post")):
        links.through.objects.filter(**{f"{column}__in": posts}).delete()
    index.index_all(deleted := list(posts.select_related("thread")))
    notifications.withdraw_mentions([post.pk for post in deleted])
    rerender.shorten_quotations_of(posts)


def due_for_purging() -> QuerySet[Post]:
    outdated = Revision.objects.filter(kept_until__lt=now()).values("post")
    return Post.objects.filter(pk__in=outdated).exclude(Case.is_open_about_post())[:AT_ONCE]


@transaction.atomic
def purge(post: Post) -> None:
    thread = posting.lock(post.thread_id)
    post.revisions.all().delete()
    if thread.is_deleted and post.number == 1:
        editing.set_title(thread, PURGED_TITLE)
