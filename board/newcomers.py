"""The limits on a new account. They last until it has taken part, or a moderator vouches for it."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q

from accounts.models import User
from board.models import Newcomer
from board.referee import Refusal
from board.time import now

MOST = {"links": 4, "mentions": 8, "threads": 3, "invitations": 12}  # in all, while it is new
WORDS = {
    "links": "posts at most {} links to other sites",
    "mentions": "mentions or quotes players at most {} times",
    "threads": "starts at most {} threads",
    "invitations": "makes at most {} challenges, invitations, campaigns and public scenes",
}
POSTS_TO_TAKE_PART = 5
TIME_TO_TAKE_PART = timedelta(days=1)  # from the first of them


class PastALimit(Refusal):
    """The text can be held for review. Where it cannot, this is an ordinary refusal."""


def use(player: User, **amounts: int) -> None:
    """Counts against the player's limits, or raises and counts nothing. Needs a transaction."""
    if not (player.is_limited and any(amounts.values())):
        return
    if _has_taken_part(player):
        end_limits(player)
        return
    used = Newcomer.objects.select_for_update().get_or_create(player=player)[0]
    for name, amount in amounts.items():
        setattr(used, name, total := getattr(used, name) + amount)
        if amount and total > MOST.get(name, total):
            raise PastALimit(
                f"A new account {WORDS[name].format(MOST[name])}, "
                f"until it has {POSTS_TO_TAKE_PART} posts and a day behind it, "
                "or an officer vouches for it."
            )
    used.save()


def use_invitations(player: User, other_ids: Collection[int] = ()) -> None:
    """Something that the player starts counts once, or once for each other player that it asks."""
    use(player, invitations=max(len(set(other_ids) - {player.pk}), 1))


def check_may_open_campaign(player: User) -> None:
    """Links in a members-only campaign are not held, so they count when it is made public."""
    if player.is_limited:
        used = Newcomer.objects.filter(player=player)
        links = sum(used.values_list("private_links", flat=True))
        used.update(private_links=0)
        use(player, links=links)


def end_limits(player: User) -> None:
    player.status = User.Status.MEMBER
    player.save(update_fields=["status"])
    Newcomer.objects.filter(player=player).delete()


def _has_taken_part(player: User) -> bool:
    """Only posts that others could see count. None may be held, or hidden by a moderator."""
    posts = player.posts.filter(
        thread__forum__members_only=False, is_whisper=False, deleted_at=None
    )
    posts = posts.exclude(thread__fight__practice=True)
    return (
        posts.filter(created_at__lt=now() - TIME_TO_TAKE_PART).exists()
        and posts[:POSTS_TO_TAKE_PART].count() == POSTS_TO_TAKE_PART
        and not player.posts.filter(
            Q(hidden=True) | Q(thread__hidden=True, thread__is_deleted=False)
        ).exists()
        and not player.held_texts.exists()
    )
