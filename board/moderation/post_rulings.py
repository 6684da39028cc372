from django.db import transaction

from accounts.models import User
from board.models import Case, Post, Thread
from board.moderation import rulings
from board.moderation.record_changes import recorded
from board.referee import Refusal
from board.search import index
from board.threads import notifications, posting, rerender


@transaction.atomic
def set_hidden(*, moderator: User, post: Post, hidden: bool, reason: str) -> None:
    """Hide or restore a post's text. Its move and slip stay visible."""
    rerender.lock_with_quoting_threads(Post.objects.filter(pk=post.pk))
    thread = posting.lock(post.thread_id)
    summary = f"Post #{post.number} is {'hidden' if hidden else 'restored'}"
    with recorded(post):
        rulings.issue_in(thread, moderator, summary, reason, about=post, against=post.author)
        mark_hidden(thread, post.pk, hidden)
    if hidden:
        post.cases.filter(kind=Case.Kind.REPORT).update(is_open=False)


def mark_hidden(thread: Thread, post_id: int, hidden: bool) -> None:
    post = thread.posts.filter(pk=post_id, hidden=not hidden)
    if not post.update(hidden=hidden, version=thread.version):
        raise Refusal(f"That post is already {'hidden' if hidden else 'on show'}.")
    index.index(thread.posts.get(pk=post_id))
    rerender.rerender_quotations_of(thread.posts.filter(pk=post_id))
    if hidden:
        notifications.withdraw_mentions([post_id])
