"""A whisper is a post that only its author, its recipients and the narrators read.

Templates render a whisper as a placeholder, unless `mark_readable` has set its `is_readable`.
"""

from collections.abc import Collection, Iterable

from django.db.models import prefetch_related_objects

from accounts.models import User
from board import access
from board.models import Post, Thread
from board.referee import Refusal, listed


def audience(whisper: Post) -> set[int | None]:
    return {whisper.author_id, *(each.pk for each in whisper.recipients.all())}


def among(posts: Iterable[Post]) -> list[Post]:
    found = [post for post in posts if post.is_whisper]
    prefetch_related_objects(found, "recipients")
    return found


def mark_readable(reader: access.Reader, posts: Iterable[Post]) -> None:
    whispers = among(posts)
    readable = access.readable_whispers(reader, [each.pk for each in whispers])
    for whisper in whispers:
        whisper.is_readable = whisper.pk in readable


def readers_of(post: Post) -> str:
    """The post's audience, as shown on the button that saves it."""
    if not post.is_whisper:
        return post.thread.forum.readers
    return f"for {listed([*map(str, post.recipients.all()), 'the narrators'])}"


def was_sent_to_all(whisper: Post, player_ids: Collection[int | None]) -> bool:
    members = User.objects.filter(pk__in=player_ids, memberships__forum=whisper.thread.forum_id)
    return all(access.readable_whispers(each, [whisper.pk]) for each in members)


def recipients_of(player: User, thread: Thread, named: Collection[int]) -> set[int]:
    if not thread.forum.has_members:
        raise Refusal("Whispers are for campaigns.")
    if not thread.forum.members_by_id.keys() >= set(named):
        raise Refusal("Someone whom you whisper to is no longer a member. Check who will read it.")
    return set(named) - {player.pk}
