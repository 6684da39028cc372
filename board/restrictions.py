"""What a player's punishments keep them from."""

from accounts.models import User
from board.models import Punishment
from board.referee import NotAllowed
from board.time import now


def in_force(player: User, *kinds: str) -> list[Punishment]:
    """Costs no query for the many who have none."""
    if player.punished_until is None or player.punished_until <= now():
        return []
    current = player.punishments.filter(is_over=False, ends_at__gt=now())
    return list(current.filter(kind__in=kinds) if kinds else current)


def is_suspended(player: User) -> bool:
    return bool(in_force(player, Punishment.Kind.SUSPENSION))


def why_no_fight(player: User) -> str | None:
    if in_force(player, Punishment.Kind.BAN, Punishment.Kind.SUSPENSION):
        return f"{player} is banned from starting fights."
    return None


def check_may_write(player: User, words: object = True) -> None:
    """A move with no words in it is not writing."""
    if not words:
        return
    for punishment in in_force(player, Punishment.Kind.MUTE, Punishment.Kind.SUSPENSION):
        raise NotAllowed(f"{punishment.effect} That ends on {punishment.ends_at:%d %b %Y}.")
