"""A campaign's story in order, loaded a few posts at a time to limit memory."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from django.db.models import Q

from board import access
from board.models import Post, Thread
from board.threads import whispers
from gank.models import Campaign, Encounter

POSTS_AT_ONCE = 50


class Passage(NamedTuple):
    thread: Thread
    is_first: bool
    posts: list[Post]


def scenes(campaign: Campaign, reader: access.Reader) -> list[Thread]:
    threads = Thread.objects.filter(scene__campaign=campaign).select_related("forum", "fight")
    return list(access.readable(reader, threads).order_by("pk"))


def passages(
    campaign: Campaign, reader: access.Reader, *, with_whispers: bool
) -> Iterator[Passage]:
    """Yield each scene, with its fights where they began.

    The chronicle is meant to be shared, so whispers are included only on request.
    """
    passages_of = partial(_thread_passages, reader=reader, with_whispers=with_whispers)
    since = None
    for scene in scenes(campaign, reader):
        yield from _between_scenes(campaign, reader, since, since := scene.posts.earliest("pk").pk)
        fights = Encounter.objects.filter(opened_by__thread=scene).order_by("opened_by")
        after = 0
        for fight, number in fights.values_list("pk", "opened_by__number"):
            yield from passages_of(scene, after, number)
            thread = Thread.objects.select_related("forum", "fight").get(pk=fight)
            yield from passages_of(thread, 0, thread.post_count)
            after = number
        yield from passages_of(scene, after, scene.post_count)
    yield from _between_scenes(campaign, reader, since, None)


def _between_scenes(
    campaign: Campaign, reader: access.Reader, after: int | None, before: int | None
) -> Iterator[Passage]:
    """Yield narrator actions posted in the out-of-character thread between those post ids."""
    posts = Post.objects.filter(
        thread=campaign.talk_id or 0, pk__in=campaign.narrator_actions.values("post"), undone=False
    )
    posts = posts.filter(pk__gt=after or 0, **({"pk__lt": before} if before else {}))
    if some := list(access.readable(reader, posts.for_display().select_related("thread__forum"))):
        yield Passage(some[0].thread, False, some)


def _thread_passages(
    thread: Thread, after: int, last: int, *, reader: access.Reader, with_whispers: bool
) -> Iterator[Passage]:
    """Yield the thread's posts, without out-of-character talk, rulings, asides and undone posts."""
    posts = access.readable(reader, thread.posts.for_display().filter(undone=False))
    posts = posts.exclude(Q(kind=Post.Kind.RULING) | Q(kind=Post.Kind.TALK, persona=""))
    if not with_whispers:
        posts = posts.filter(is_whisper=False)
    for start in range(after, last, POSTS_AT_ONCE):
        some = list(posts.filter(number__gt=start, number__lte=min(start + POSTS_AT_ONCE, last)))
        for post in some:
            post.thread = thread
        whispers.mark_readable(reader, some)
        yield Passage(thread, start == 0, [each for each in some if _is_story(each)])


def _is_story(post: Post) -> bool:
    if post.is_whisper and not post.is_readable:
        return False
    is_an_event = post.author_id and post.slip and not post.slip.get("is_aside")
    entry = getattr(post, "entry", None)
    has_an_outcome = entry.move or entry.outcome.get("is_story") if entry else is_an_event
    return bool(has_an_outcome or post.prose)


def has_whispers(campaign: Campaign, reader: access.Reader) -> bool:
    in_character = Post.objects.filter(thread__forum=campaign, is_whisper=True).exclude(persona="")
    return access.readable(reader, in_character).exists()
