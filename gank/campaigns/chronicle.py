"""A campaign's story in order, loaded a few posts at a time to limit memory."""

from collections import deque
from collections.abc import Iterator
from functools import reduce
from math import inf
from operator import or_
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from board import access
from board.models import Post, Thread
from board.threads import whispers
from gank.models import Campaign

POSTS_AT_ONCE = 200
MOST_PARTS = 40  # in a batch, since each is a clause of its query
THREADS = Thread.objects.select_related("fight").only("title", "post_count", "fight__game")


class Part(NamedTuple):
    """A run of one thread's posts."""

    thread: Thread
    numbers: range


class Passage(NamedTuple):
    thread: Thread
    is_first: bool
    posts: list[Post]


def scenes(campaign: Campaign, reader: access.Reader) -> list[Thread]:
    first_post = Post.objects.filter(thread=OuterRef("pk")).order_by("number").values("pk")[:1]
    threads = THREADS.filter(scene__campaign=campaign).annotate(first_post=Subquery(first_post))
    return list(access.readable(reader, threads).order_by("pk"))


def batches(
    campaign: Campaign, reader: access.Reader, *, with_whispers: bool
) -> Iterator[list[Passage]]:
    """Yield the story, without out-of-character talk, rulings, asides and undone posts.

    The chronicle is meant to be shared, so whispers are included only on request.
    """
    posts = access.readable(reader, Post.objects.for_display().filter(undone=False))
    posts = posts.exclude(Q(kind=Post.Kind.RULING) | Q(kind=Post.Kind.TALK, persona=""))
    if not with_whispers:
        posts = posts.filter(is_whisper=False)
    batch: list[Part] = []
    for part in _parts(campaign, reader):
        for start in part.numbers[::POSTS_AT_ONCE]:
            batch.append(
                Part(part.thread, range(start, min(start + POSTS_AT_ONCE, part.numbers.stop)))
            )
            if sum(len(it.numbers) for it in batch) >= POSTS_AT_ONCE or len(batch) == MOST_PARTS:
                yield _load(batch, posts, reader)
                batch = []
    if batch:
        yield _load(batch, posts, reader)


def _parts(campaign: Campaign, reader: access.Reader) -> Iterator[Part]:
    """Yield each scene, with its fights where they began.

    A narrator's action in the out-of-character thread comes before the next scene to open.
    """
    openers = {
        "scene_id": F("fight__encounter__opened_by__thread"),
        "at": F("fight__encounter__opened_by__number"),
    }
    rows = THREADS.filter(forum=campaign, fight__encounter__opened_by__isnull=False)
    fights: list[Any] = list(rows.annotate(**openers).order_by("at"))
    talk = THREADS.filter(pk=campaign.talk_id or 0).first()
    actions = campaign.narrator_actions.filter(post__thread=talk).order_by("post")
    waiting = deque(actions.values_list("post", "post__number") if talk else ())

    def actions_before(post_id: float) -> Iterator[Part]:
        while talk and waiting and waiting[0][0] < post_id:
            number = waiting.popleft()[1]
            yield Part(talk, range(number, number + 1))

    for scene in scenes(campaign, reader):
        yield from actions_before(vars(scene)["first_post"] or 0)
        start = 1
        for fight in (each for each in fights if each.scene_id == scene.pk):
            yield Part(scene, range(start, start := fight.at + 1))
            yield Part(fight, range(1, fight.post_count + 1))
        yield Part(scene, range(start, scene.post_count + 1))
    yield from actions_before(inf)


def _load(parts: list[Part], posts: QuerySet[Post], reader: access.Reader) -> list[Passage]:
    runs = (Q(thread=it.thread.pk, number__range=(it.numbers[0], it.numbers[-1])) for it in parts)
    found = {(it.thread_id, it.number): it for it in posts.filter(reduce(or_, runs))}
    whispers.mark_readable(reader, found.values())
    passages = []
    for thread, numbers in parts:
        some = [found[key] for number in numbers if (key := (thread.pk, number)) in found]
        for post in some:
            post.thread = thread
        passages.append(Passage(thread, 1 in numbers, list(filter(_is_story, some))))
    return passages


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
