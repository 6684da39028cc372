"""How often one account may do something costly. Each limit is well above what players do."""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest
from django.utils.timesince import timeuntil

from accounts.models import User
from board.models import Post
from board.referee import Refusal
from board.time import now

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


class TooOften(Refusal):
    pass


class Limit(NamedTuple):
    name: str
    words: str
    span: timedelta
    cache: str = "default"  # a page that only reads counts in its process, and takes no write lock


EDITS = Limit("edits", "A player edits posts at most {} times an hour", HOUR)
MENTIONS = Limit("mentions", "A player mentions or quotes others at most {} times an hour", HOUR)
EXPORTS = Limit("exports", "A player downloads their data at most {} times an hour", HOUR, "counts")
SEARCHES = Limit("searches", "You can search at most {} times a minute", MINUTE, "counts")
TRIALS = Limit("trials", "You can run at most {} trials a minute", MINUTE, "counts")


def use(limit: Limit, who: object, amount: int = 1) -> None:
    """Counts it, or raises and counts nothing. The span runs from the first use in it."""
    cache, key, most = caches[limit.cache], f"{limit.name}:{who}", settings.RATE_LIMITS[limit.name]
    used, ends_at = cache.get(key) or (0, now())
    if not now() < ends_at <= now() + limit.span:  # it has ended, or the clock was put back
        used, ends_at = 0, now() + limit.span
    if used + amount > most:
        wait = timeuntil(ends_at + MINUTE - timedelta(seconds=1), now(), depth=1)
        raise TooOften(f"{limit.words.format(most)}. Try again in {wait}.")
    cache.set(key, (used + amount, ends_at), limit.span.total_seconds())


def check_posts(player: User) -> None:
    """Posts need no counter, since each has its time."""
    most, span = settings.POSTS_PER_MINUTE, (now() - MINUTE, now() + MINUTE)
    if Post.objects.filter(author=player.pk, created_at__range=span).count() >= most:
        raise Refusal(f"A player makes at most {most} posts a minute. Wait a moment.")


def asker(request: HttpRequest) -> object:
    """A visitor is known by their address."""
    return request.user.pk or request.META.get("REMOTE_ADDR")
