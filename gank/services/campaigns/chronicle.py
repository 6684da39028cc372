"""The whole story in order, a few posts at a time, so that its length costs no memory."""

from collections.abc import Iterator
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
    threads = Thread.objects.filter(scene__campaign=campaign).select_related("forum", "match")
    return list(access.readable(reader, threads).order_by("pk"))


def passages(campaign: Campaign, reader: access.Reader) -> Iterator[Passage]:
    """Each scene, with its fights where they broke out."""
    for scene in scenes(campaign, reader):
        fights = Encounter.objects.filter(opened_by__thread=scene).order_by("opened_by")
        after = 0
        for fight, number in fights.values_list("pk", "opened_by__number"):
            yield from _told(scene, reader, after, number)
            thread = Thread.objects.select_related("forum", "match").get(pk=fight)
            yield from _told(thread, reader, 0, thread.post_count)
            after = number
        yield from _told(scene, reader, after, scene.post_count)


def _told(thread: Thread, reader: access.Reader, after: int, last: int) -> Iterator[Passage]:
    """Less table talk, rulings, bookkeeping and what was undone."""
    posts = access.readable(reader, thread.posts.for_display().filter(undone=False))
    posts = posts.exclude(
        Q(kind=Post.Kind.RULING) | Q(kind=Post.Kind.TALK, voice="", is_whisper=False)
    )
    for start in range(after, last, POSTS_AT_ONCE):
        some = list(posts.filter(number__gt=start, number__lte=min(start + POSTS_AT_ONCE, last)))
        for post in some:
            post.thread = thread
        whispers.heard_by(reader, thread.forum, some)
        yield Passage(thread, start == 0, [each for each in some if _is_story(each)])


def _is_story(post: Post) -> bool:
    if post.is_whisper and not post.is_heard:
        return False
    is_an_event = post.author_id and post.slip and not post.slip.get("is_aside")
    has_an_outcome = post.entry.move if hasattr(post, "entry") else is_an_event
    return bool(has_an_outcome or post.prose)
