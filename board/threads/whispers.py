"""A whisper is a post that only its author, those whom it names and the narrators read.

Whatever draws posts draws a whisper as a bare line, unless `heard_by` has opened it.
"""

from collections.abc import Collection, Iterable

from django.db.models import prefetch_related_objects

from accounts.models import User
from board import access
from board.models import Forum, Post, Thread
from board.referee import Refusal
from board.threads import quotations

MOST_COMPARED = 200  # the latest, to tell whether a quotation is of one


def audience(whisper: Post) -> set[int | None]:
    return {whisper.author_id, *(each.pk for each in whisper.hearers.all())}


def among(posts: Iterable[Post]) -> list[Post]:
    found = [post for post in posts if post.is_whisper]
    prefetch_related_objects(found, "hearers")
    return found


def heard_by(reader: access.Reader, forum: Forum, posts: Iterable[Post]) -> None:
    for whisper in among(posts):
        whisper.is_heard = access.hears(reader, forum, audience(whisper))


def hearers_of(
    player: User, thread: Thread, text: str, named: Collection[int] | None
) -> set[int] | None:
    """None for a post in the open. One that quotes whispers goes to those who heard them all."""
    if named is None:
        if not (quoted := _quoted_in(player, thread, text)):
            return None
        common = set.intersection(*map(audience, quoted))
        return {pk for pk in thread.forum.roll if pk in common} - {player.pk}
    if not thread.forum.has_members:
        raise Refusal("Whispers are for campaigns.")
    if not thread.forum.roll.keys() >= set(named):
        raise Refusal("Someone whom you whisper to is no longer a member. Pick again.")
    return set(named) - {player.pk}


def check_quotes_none(player: User, thread: Thread, text: str) -> None:
    """For what cannot become a whisper, such as a move or a post that is already in the open."""
    if _quoted_in(player, thread, text):
        raise Refusal("That quotes a whisper, and everyone would read it. Whisper it instead.")


def _quoted_in(player: User, thread: Thread, text: str) -> list[Post]:
    if not (thread.forum.has_members and quotations.TAG.search(text)):
        return []
    whispers = Post.objects.filter(thread__forum=thread.forum_id, is_whisper=True).order_by("-pk")
    heard = access.readable(player, whispers).select_related("author").prefetch_related("revisions")
    return among(quotations.quoted_among(heard[:MOST_COMPARED], text))
