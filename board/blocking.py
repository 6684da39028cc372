"""One player's blocking of another, who gets no notification of it.

It ends no fight. Wars that the Battle Association compels, and tournaments, take no account of it.
"""

from collections.abc import Iterable

from django.db import transaction

from accounts.models import User
from board.models import Post
from board.referee import Refusal

MOST_BLOCKED = 500


@transaction.atomic
def set_blocked(*, player: User, other: User, is_blocked: bool) -> None:
    if other == player:
        raise Refusal("You cannot block yourself.")
    if not is_blocked:
        player.blocked.remove(other)
    elif player.blocked.exclude(pk=other.pk).count() >= MOST_BLOCKED:
        raise Refusal(f"You can block at most {MOST_BLOCKED} players.")
    else:
        player.blocked.add(other)
        player.notifications.filter(sender=other).update(is_read=True)
    User.objects.filter(pk=player.pk).update(
        has_blocked=player.blocked.exists(),
        has_unread_notifications=player.notifications.filter(is_read=False).exists(),
    )


def blocked_by(reader: object) -> set[int]:
    """The ids of the players whom this reader has blocked."""
    if not (isinstance(reader, User) and reader.has_blocked):
        return set()
    return set(reader.blocked.values_list("pk", flat=True))


def without_those_who_blocked(other_id: int | None, players: Iterable[User]) -> list[User]:
    players = list(players)
    if not (other_id and any(each.has_blocked for each in players)):
        return players
    blocking = set(User.objects.filter(blocked=other_id).values_list("pk", flat=True))
    return [each for each in players if each.pk not in blocking]


def either_way(player: User) -> set[int]:
    """The ids of the players who have blocked this one, or are blocked by them."""
    blocks = User.blocked.through.objects.filter(to_user=player.pk)
    return {*blocks.values_list("from_user", flat=True), *blocked_by(player)}


def check_may_ask(player: User, other_ids: Iterable[int]) -> None:
    """Refuses a challenge, an invitation or a request to anyone who has blocked the player."""
    if other := player.blocked_by.filter(pk__in=list(other_ids)).first():
        raise Refusal(f"{other} takes no challenges or invitations from you.")


def mark_folded(reader: object, posts: Iterable[Post]) -> None:
    blocked = blocked_by(reader)
    for post in posts if blocked else ():
        post.is_folded = post.author_id in blocked
