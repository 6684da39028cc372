"""Punishing players, and appointing officers."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal

from accounts import services
from accounts.models import User
from board.models import Notice, Punishment
from board.moderation import rulings
from board.notices.notifying import notify
from board.referee import NotAllowed, Refusal, counted
from board.time import now

ended = Signal()  # for a game that has something to give back


@transaction.atomic
def punish(*, moderator: User, punishment: Punishment, days: int, reason: str) -> None:
    player = punishment.player
    if not moderator.outranks(player):
        raise NotAllowed(f"You cannot punish {player}, who is not below you.")
    punishment.reason, punishment.ends_at = reason, now() + timedelta(days=days)
    punishment.save()
    rulings.issue(
        moderator=moderator,
        summary=f"{punishment}, for {counted(days, 'day')}",
        reason=reason,
        about=Punishment(pk=punishment.pk),
        against=player,
        reversal={"punishment": punishment.pk},
    )
    _note_on_account(player)


@transaction.atomic
def lift_punishment(*, moderator: User, punishment: Punishment, reason: str) -> None:
    if not moderator.outranks(punishment.player):
        raise NotAllowed(f"You cannot pardon {punishment.player}, who is not below you.")
    summary, player = f"Lifted: {punishment}", punishment.player
    rulings.issue(
        moderator=moderator, summary=summary, reason=reason, about=punishment, against=player
    )
    end_punishment(punishment)


@transaction.atomic
def end_punishment(punishment: Punishment) -> None:
    if not Punishment.objects.filter(pk=punishment.pk, is_over=False).update(is_over=True):
        raise Refusal("That punishment is already over.")
    ended.send(Punishment, punishment=punishment)
    _note_on_account(punishment.player)


def _note_on_account(player: User) -> None:
    ends = player.punishments.filter(is_over=False).aggregate(last=Max("ends_at"))
    player.punished_until = ends["last"]
    player.save(update_fields=["punished_until"])


@transaction.atomic
def set_officer(*, governor: User, player: User, is_officer: bool) -> None:
    was_officer = player.is_staff
    services.set_officer(governor=governor, player=player, is_officer=is_officer)
    if is_officer != was_officer:
        made = f"{governor} has made you an officer. Press Moderate to see what waits.", "/admin/"
        unmade = "You are no longer an officer.", player.get_absolute_url()
        notify([player], Notice.Kind.RULING, *(made if is_officer else unmade))
