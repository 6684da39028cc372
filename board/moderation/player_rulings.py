"""Punishing players, and appointing officers."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.urls import reverse

from accounts import reserved, services
from accounts.models import User
from board import permissions
from board.fights import games
from board.models import Notification, Punishment, SpamRemoval
from board.moderation import rulings
from board.moderation.record_changes import created, recorded
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal, counted
from board.time import now

APPOINTED = "The governor's choice."


@recorded()
def punish(*, moderator: User, punishment: Punishment, days: int, reason: str) -> None:
    player = punishment.player
    if not moderator.outranks(player):
        raise NotAllowed(f"You cannot punish {player}, who is not below you.")
    punishment.reason, punishment.ends_at = reason, now() + timedelta(days=days)
    punishment.save()
    created(punishment)
    rulings.issue(
        moderator=moderator,
        summary=f"{punishment}, for {counted(days, 'day')}",
        reason=reason,
        about=Punishment(pk=punishment.pk),
        against=player,
    )
    _update_account(player)


def lift_punishment(*, moderator: User, punishment: Punishment, reason: str) -> None:
    if not moderator.outranks(punishment.player):
        raise NotAllowed(f"You cannot pardon {punishment.player}, who is not below you.")
    summary, player = f"Lifted: {punishment}", punishment.player
    with recorded(punishment):
        rulings.issue(
            moderator=moderator, summary=summary, reason=reason, about=punishment, against=player
        )
        end_punishment(punishment)


@transaction.atomic
def end_punishment(punishment: Punishment) -> None:
    if not Punishment.objects.filter(pk=punishment.pk, is_over=False).update(is_over=True):
        raise Refusal("That punishment is already over.")
    for game in games.every():
        game.moderation.punishment_ended(punishment)
    _update_account(punishment.player)


def resume_punishment(punishment: Punishment) -> None:
    Punishment.objects.filter(pk=punishment.pk).update(is_over=False)
    for game in games.every():
        game.moderation.punishment_resumed(punishment)
    _update_account(punishment.player)


def _update_account(player: User) -> None:
    ends = player.punishments.filter(is_over=False).aggregate(last=Max("ends_at"))
    player.punished_until = ends["last"]
    player.save(update_fields=["punished_until"])
    update_barred_emails(player)


def update_barred_emails(player: User) -> None:
    """Bar or unbar the player's addresses, so that a new account cannot escape a punishment."""
    if permissions.in_force(player, *Punishment.BARRING):
        reserved.bar_emails(player)
    elif not SpamRemoval.objects.filter(player=player).exists():
        player.barred_emails.all().delete()


def set_officer(*, governor: User, player: User, is_officer: bool, reason: str = APPOINTED) -> None:
    with recorded(player, aspect="office"):
        was_officer = player.is_staff
        services.set_officer(governor=governor, player=player, is_officer=is_officer)
        if is_officer == was_officer:
            return
        summary = f"{player} is {'made' if is_officer else 'no longer'} an officer"
        scope: dict[str, Any] = {"about": player, "aspect": "office", "against": player}
        rulings.issue(moderator=governor, summary=summary, reason=reason, **scope)
        if is_officer:
            words = f"{governor} has made you an officer. Press Moderate to see what waits."
            notify([player], Notification.Kind.TURN, words, "/admin/", in_public=None)


def reset_two_factor(*, governor: User, player: User) -> None:
    """No ruling is published, since it would reveal which account has only a password."""
    services.reset_two_factor(governor=governor, player=player)
    words = f"{governor} has switched off your two-factor codes. Set them up again."
    notify([player], Notification.Kind.RULING, words, reverse("mfa_index"))
