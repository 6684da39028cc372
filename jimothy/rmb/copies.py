"""Recognises the RMB posts that are copies of attacks made on this site."""

import re

from django.conf import settings

from board.models import Post
from jimothy.models import RmbPost, War
from jimothy.rmb import line_ups
from jimothy.rmb.reader import normalize

LINK = r"/threads/(\d{1,9})/(?:\?page=\d{1,9})?#post-(\d{1,9})"


def linked_turn(nation_id: str, text: str) -> Post | None:
    """The nation's own attack on this site, if the text links to one outside any quotation."""
    links = re.findall(re.escape(settings.SITE_URL) + LINK, normalize.own_words(text))
    for thread, number in links[-1:]:
        turns = Post.objects.filter(thread=thread, number=number)
        nations = line_ups.known([nation_id]).values()
        own = turns.filter(seat__belligerent__nation__in=nations)
        return own.filter(entry__move__has_key="defense_forces").first()
    return None


def last_attack_here(war: War) -> Post | None:
    entry = war.moves().filter(move__has_key="defense_forces").select_related("post").last()
    return entry.post if entry else None


def is_a_copy(post: RmbPost, war: War) -> bool:
    """A copy links to the attack, or repeats its damage when it is no longer that turn."""
    if linked_turn(post.nation, post.text):
        return True
    seat = war.belligerent(post.poster)
    if not seat.plays_here or war.position().turn == seat.name:
        return False
    last = war.moves().filter(post__seat=seat, move__type="attack").last()
    return last is not None and last.outcome["damage"] == post.reading.damage
