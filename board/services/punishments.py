from datetime import timedelta

from django.db import transaction
from django.db.models import Max

from accounts.models import User
from board import games
from board.models import Punishment
from board.referee import NotAllowed, Refusal, counted
from board.services import rulings
from board.time import now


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
def lift(*, moderator: User, punishment: Punishment, reason: str) -> None:
    if not moderator.outranks(punishment.player):
        raise NotAllowed(f"You cannot pardon {punishment.player}, who is not below you.")
    summary, player = f"Lifted: {punishment}", punishment.player
    rulings.issue(
        moderator=moderator, summary=summary, reason=reason, about=punishment, against=player
    )
    end(punishment)


@transaction.atomic
def end(punishment: Punishment) -> None:
    if not Punishment.objects.filter(pk=punishment.pk, is_over=False).update(is_over=True):
        raise Refusal("That punishment is already over.")
    if punishment.game:
        games.get(punishment.game).overrule.pardon(punishment)
    _note_on_account(punishment.player)


def _note_on_account(player: User) -> None:
    player.punished_until = player.punishments.filter(is_over=False).aggregate(at=Max("ends_at"))[
        "at"
    ]
    player.save(update_fields=["punished_until"])
