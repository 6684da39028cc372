"""What the composer offers in an encounter."""

from django.http import QueryDict

from accounts.models import User
from board import choices as common
from board.composer import Choice
from board.models import Match
from gank.choices import disputes, fighter, gathering, narrator, orders
from gank.models import Encounter


def for_player(encounter: Encounter, player: User, data: QueryDict) -> list[Choice]:
    seats = [each for each in encounter.combatants if each.player_id == player.pk]
    joined = [each for each in seats if each.accepted]
    courtesies = list(common.for_seats(encounter, encounter.joined, joined, data))
    narrating: list[Choice] = []
    if encounter.is_narrated_by(player) and encounter.status != Match.Status.CALLED_OFF:
        narrating = [*narrator.choices(encounter, data), *disputes.choices(encounter, data)]
    if not encounter.is_open:
        return [*narrating, *courtesies]
    choices: list[Choice] = []
    for seat in sorted(seats, key=lambda seat: not seat.prompt):
        if seat.accepted and encounter.state:
            choices += fighter.choices(encounter, seat, data)
            choices += orders.choices(encounter, seat, data)
        else:
            choices += gathering.for_seat(encounter, seat, data)
    choices += gathering.for_player(encounter, player, data)
    return [*choices, *narrating, *courtesies]
