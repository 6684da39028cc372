"""Rendering stored prose again, when it or a post that it quotes has changed."""

from collections.abc import Callable, Iterable, Iterator

from django.apps import apps
from django.db.models import F, OuterRef, Q, QuerySet

from board.markup import quotations
from board.markup.quotations import Quotation
from board.models import Post, Prose, Revision, Thread
from board.search import index
from board.threads import prose
from board.threads.quotations import after_changes, source_ids
from board.threads.removed_words import RemovedWords


def rerender_row(row: Prose, text: str | None = None) -> None:
    """Renders the row again, and saves any change. `text`, if given, replaces what was written."""
    text_field, html_field = row.prose_fields
    before = getattr(row, text_field), getattr(row, html_field), row.full_text
    prose.set_text(row, row.as_written if text is None else text)
    if text is None and not before[1]:
        setattr(row, html_field, "")  # removed lore keeps its text but has no HTML
    if before != (getattr(row, text_field), getattr(row, html_field), row.full_text):
        prose.save_text(row)
        if isinstance(row, Post):
            mark_changed([row.pk])
            index.index(row)


def mark_changed(post_ids: Iterable[int]) -> None:
    """Makes cached and open pages show these posts afresh. It locks their threads."""
    posts = Post.objects.filter(pk__in=post_ids)
    Thread.objects.filter(pk__in=posts.values("thread")).update(version=F("version") + 1)
    posts.update(version=Thread.objects.filter(pk=OuterRef("thread")).values("version"))


def lock_with_quoting_threads(posts: QuerySet[Post]) -> None:
    """Locks the posts' threads and the threads that quote them, in id order."""
    quoting = Post.objects.filter(quoted_posts__in=posts.values("pk"))
    threads = Thread.objects.filter(
        Q(pk__in=posts.values("thread")) | Q(pk__in=quoting.values("thread"))
    )
    list(threads.select_for_update(no_key=True).order_by("pk").values("pk"))


def rerender_quotations_of(posts: QuerySet[Post], *, only_outside: bool = False) -> None:
    """`only_outside` skips these posts themselves, for a change to a whole thread or forum."""
    for row in _rows_quoting(posts, only_outside=only_outside):
        rerender_row(row)


def shorten_quotations_of(posts: QuerySet[Post], *unsaved_versions: str) -> None:
    """Cuts removed words from the quotations of posts that were just edited or deleted."""
    changed = dict[int | None, tuple[Post, RemovedWords]]()
    for row in _rows_quoting(posts):
        for post in posts.filter(pk__in=source_ids(row.as_written).difference(changed)):
            versions = [*post.revisions.values_list("text", flat=True), *unsaved_versions]
            changed[post.pk] = post, RemovedWords(versions, post.as_written)
        text = after_changes(row.as_written, changed)
        rerender_row(row, None if text == row.as_written else text)


def rewrite_quotations_of(
    posts: QuerySet[Post], words: str, rewrite: Callable[[Quotation], str | None]
) -> None:
    """Rewrites quotations in rows that contain `words`. `rewrite` returns None to keep one."""

    def rewritten(quotation: Quotation) -> str | None:
        is_of_one = quotation.source and posts.filter(pk=quotation.source).exists()
        return rewrite(quotation) if is_of_one else None

    for row in _rows_quoting(posts, words=words):
        if (text := quotations.replace(row.as_written, rewritten)) != row.as_written:
            rerender_row(row, text)


def _rows_quoting(
    posts: QuerySet[Post], *, only_outside: bool = False, words: str = ""
) -> Iterator[Prose]:
    """Yields each quoting row, locked. It locks `posts` first, as `quotations.sources_of` does."""
    lock_with_quoting_threads(posts)
    list(posts.select_for_update(no_key=True, of=["self"]).order_by("pk").values("pk"))
    ids = posts.values("pk")
    inside = {Post: Q(pk__in=ids), Revision: Q(post__in=ids)} if only_outside else {}
    for model in apps.get_models():
        if issubclass(model, Prose):
            in_text = Q((f"{model.prose_fields[0]}__contains", words))
            rows = model._base_manager.filter(Q(full_text__contains=words) | in_text)
            rows = rows.filter(quoted_posts__in=ids).exclude(inside.get(model, Q()))
            for pk in sorted(set(rows.values_list("pk", flat=True))):
                yield model._base_manager.select_for_update(no_key=True).get(pk=pk)
