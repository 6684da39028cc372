"""Retirement and death, which also withdraw a character from its encounters and scenes."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from accounts.models import User
from board.fights import log
from board.fights.sheets import locked
from board.models import Fight
from board.referee import Refusal
from gank.campaigns import scenes
from gank.characters import between_fights
from gank.characters import services as characters
from gank.encounters import proposing
from gank.models import Character, Encounter


@transaction.atomic
def retire(*, player: User, character: Character) -> None:
    _withdraw_everywhere(character, "has retired")
    with characters.owned(player, character) as character:
        if seat := character.lasting_seat():
            raise Refusal(f"{character} must first finish or leave “{seat.fight}”.")
        character.status = Character.Status.RETIRED


@transaction.atomic
def alter(*, player: User, character: Character, **alteration: Any) -> None:
    if alteration["is_death"]:
        _withdraw_everywhere(character, "has died")
    between_fights.alter(player=player, character=character, **alteration)


def _withdraw_everywhere(character: Character, why: str) -> None:
    """Call before locking the sheet, since this locks threads. A later refusal rolls it back."""
    if character.campaign is None:
        _withdraw_seats(character, why)
        return
    with locked(character.campaign) as campaign:
        _withdraw_seats(character, why)
        scenes.remove_from_scenes(campaign, character)


def _withdraw_seats(character: Character, why: str) -> None:
    """Withdraw from invitations, and from spars that have not begun."""
    unbegun_spar = Q(fight__status=Fight.Status.PROPOSED, fight__encounter__lasting=False)
    places = character.seats.filter(
        Q(accepted=False) | unbegun_spar, withdrawn=False, fight__status__in=Fight.OPEN
    )
    for place in places.order_by("fight"):
        with log.changing(Encounter, place.fight_id) as encounter:
            if places.contains(place):  # checked again under the lock
                seat = encounter.combatant(place.name)
                proposing.withdraw(encounter, seat, f"{seat.name} {why}, and cannot take part")
