"""What the composer offers in an encounter."""

from django.http import QueryDict

from accounts.models import User
from board.fights import common_choices
from board.fights.choice import Choice
from board.models import Fight
from gank.campaigns.choices.fights import BringIn, TakeOver
from gank.encounters.choices import disputes, fighting, narrating, orders, proposing
from gank.models import Encounter


def for_player(encounter: Encounter, player: User, data: QueryDict) -> list[Choice]:
    seats = [each for each in encounter.combatants if each.player_id == player.pk]
    joined = [each for each in seats if each.accepted]
    courtesies = list(common_choices.for_seats(encounter, encounter.joined, joined, data))
    as_narrator: list[Choice] = []
    counts = encounter.status != Fight.Status.CALLED_OFF
    if counts and encounter.is_narrated_by(player):
        if encounter.is_open and encounter.campaign_id:
            as_narrator = [BringIn(encounter, None, data)]
        as_narrator += [*narrating.choices(encounter, data), *disputes.choices(encounter, data)]
    elif counts and encounter.narrator_id and encounter.thread.forum.is_narrated_by(player):
        as_narrator = [TakeOver(encounter, None, data)]
    if not encounter.is_open:
        return [*as_narrator, *courtesies]
    choices: list[Choice] = []
    for seat in sorted(seats, key=lambda seat: not seat.task_code):
        if seat.accepted and encounter.state:
            choices += fighting.choices(encounter, seat, data)
            choices += orders.choices(encounter, seat, data)
        else:
            choices += proposing.for_seat(encounter, seat, data)
    choices += proposing.for_player(encounter, player, data)
    return [*choices, *as_narrator, *courtesies]
