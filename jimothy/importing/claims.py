"""Giving a nation to its player: by its own link, or when a moderator approves a claim."""

from decimal import Decimal

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from board import stored_tasks
from board.models import Notification
from board.moderation import rulings
from board.moderation.record_changes import recorded
from board.notifications.notify import ask_moderators_once, notify
from board.referee import NotAllowed, Refusal
from board.signup import review
from board.time import now
from jimothy.models import Claim, Nation
from jimothy.nations import services as nations

MOST_OPEN = 5  # for each player


@transaction.atomic
def by_link(*, player: User, token: str, defense_forces: Decimal | None = None) -> Nation:
    nation = Nation.objects.select_for_update(no_key=True).filter(claim_token=token).first()
    if nation is None or not token:
        raise Refusal("That link has already been used.")
    _give(nation, player, defense_forces, f"Claimed by {player}")
    return nation


@transaction.atomic
def ask(
    *,
    player: User,
    nation: Nation,
    message: str = "",
    defense_forces: Decimal | None = None,
    drops_others: bool = False,
) -> Nation:
    """The governor need ask nobody for an unclaimed nation. Asking again changes the message."""
    if nation.claim_token and player.is_governor:
        return by_link(player=player, token=nation.claim_token, defense_forces=defense_forces)
    if not (nation.claim_token or player.is_admitted):
        raise NotAllowed(f"{nation} has a player. Only a member can ask for it.")
    if drops_others:
        player.claims.exclude(nation=nation).delete()
    if player.claims.exclude(nation=nation).count() >= MOST_OPEN:
        raise Refusal(f"{MOST_OPEN} of your claims already wait for an officer.")
    details = {"message": message, "defense_forces": defense_forces}
    if player.claims.update_or_create(defaults=details, nation=nation)[1]:
        ask_moderators_once("A claim to a nation waits for you", Claim.objects.all(), player)
    return nation


def withdraw(*, player: User, nation: Nation) -> None:
    player.claims.filter(nation=nation).delete()
    stored_tasks.expire()


def approve(*, moderator: User, claim: Claim, reason: str) -> None:
    """It is a public ruling, so that it can be overturned."""
    with recorded(claim.nation):
        _close(moderator, claim)
        nation, player = Nation.objects.get(pk=claim.nation_id), claim.player
        rulings.issue(
            moderator=moderator,
            summary=f"{nation} is claimed by {player}",
            reason=reason,
            about=nation,
            aspect="owner",
            against=nation.owner if nation.owner.is_active else None,
            since=now(),
        )
        _give(nation, player, claim.defense_forces, f"Claimed by {player}")
        words = f"{nation} is yours. Find it an opponent"
        notify([player], Notification.Kind.TURN, words, nation.get_absolute_url(), in_public=None)


@transaction.atomic
def refuse(*, moderator: User, claim: Claim, reason: str) -> None:
    """Only its player is told, and they can claim it again."""
    _close(moderator, claim)
    words = f"An officer has refused your claim to {claim.nation}: “{reason}”"
    notify([claim.player], Notification.Kind.NEWS, words, reverse("jimothy:join"))


def _close(moderator: User, claim: Claim) -> None:
    rulings.check_may_rule(moderator, [claim.player])
    if not Claim.objects.filter(pk=claim.pk).delete()[0]:
        raise Refusal(f"That claim to {claim.nation} has already been settled.")
    stored_tasks.expire()


def _give(nation: Nation, player: User, defense_forces: Decimal | None, reason: str) -> None:
    """Whoever is known to play a nation is no stranger, so their account has no limits."""
    nations.transfer(nation, player, reason)
    Nation.objects.filter(pk=nation.pk, defense_forces=None).update(defense_forces=defense_forces)
    review.trust(player)
