"""What the composer offers in an encounter."""

from django.http import QueryDict

from accounts.models import User
from board.composer import Choice
from gank.choices import fighter, gathering, narrator
from gank.models import Encounter


def for_player(encounter: Encounter, player: User, data: QueryDict) -> list[Choice]:
    if not encounter.is_open:
        return []
    seats = [each for each in encounter.combatants if each.player_id == player.pk]
    choices: list[Choice] = []
    for seat in sorted(seats, key=lambda seat: not seat.prompt):
        if seat.accepted and encounter.state:
            choices += fighter.choices(encounter, seat, data)
        else:
            choices += gathering.for_seat(encounter, seat, data)
    choices += gathering.for_player(encounter, player, data)
    if encounter.is_narrated_by(player):
        choices += narrator.choices(encounter, data)
    return choices
