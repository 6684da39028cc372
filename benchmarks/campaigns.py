"""Adds campaigns to a benchmark's site, and prints their pages and what a chronicle costs, as JSON.

Run as `python -m benchmarks.campaigns`, in the environment of the site.
"""

import json
import tracemalloc

import django

django.setup()

from django.db import transaction
from django.test import Client
from django.urls import reverse

from accounts.models import User
from benchmarks import veterans
from benchmarks.prose import prose
from board import personas
from board.models import Post, Thread
from board.threads import posting
from gank.campaigns import joining, party, scenes
from gank.campaigns import services as campaigns
from gank.models import Character
from tests import seed

PLAYERS = 4
SHORT, LONG = 500, 5000
WHISPER_EVERY = 10


def scene(narrator: User, originals: list[Character], posts: int, *, is_private: bool) -> Thread:
    """A private one also has whispers."""
    campaign = campaigns.start(player=narrator, name="The Salt Road", members_only=is_private)
    present = []
    for each in originals:
        joining.join_by_link(player=each.owner, campaign=campaign, token=campaign.token)
        present.append(party.copy_in(player=each.owner, campaign=campaign, original=each))
        party.approve(player=narrator, character=present[-1])
    words = {"title": "The ford", "text": prose(0)}
    first = scenes.open_scene(player=narrator, campaign=campaign, present=present, **words)
    thread = posting.lock(first.thread_id)
    for number in range(1, posts):
        speaker, is_whisper = present[number % PLAYERS], is_private and number % WHISPER_EVERY == 1
        posting.add_post(
            thread,
            kind=Post.Kind.TALK,
            author=speaker.owner,
            text=prose(number),
            persona=personas.key_of(speaker),
            recipients=[present[0].owner_id] if is_whisper else None,
        )
    return thread


def download(thread: Thread, reader: User) -> tuple[float, float]:
    """The file's megabytes, and the most that Python held at once to write it."""
    client = Client(headers={"host": "127.0.0.1"})
    client.force_login(reader)
    tracemalloc.start()
    size = sum(map(len, client.get(reverse("gank:chronicle_file", args=[thread.forum_id]))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size / 1e6, peak / 1e6


def fill() -> dict[str, object]:
    with transaction.atomic():
        narrator = User.objects.create_user("narrator")
        originals = [veterans.new_character(f"wayfarer{number}") for number in range(PLAYERS)]
        public = scene(narrator, originals, SHORT, is_private=False)
        short, long = (scene(narrator, originals, it, is_private=True) for it in (SHORT, LONG))
    reader = originals[0].owner
    download(short, reader)  # the first loads the templates
    return {
        "session": seed.session_of(reader),
        "public": f"{public.get_absolute_url()}?page=13",
        "private": f"{short.get_absolute_url()}?page=13",
        "chronicles": [download(each, reader) for each in (short, long)],
    }


if __name__ == "__main__":
    print(json.dumps(fill()))
