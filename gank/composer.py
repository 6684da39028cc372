"""What the composer offers in an encounter."""

from django.http import QueryDict

from accounts.models import User
from board.fights import common_choices
from board.fights.choice import Choice
from board.models import Fight
from gank.campaigns.choices.fights import BringIn, TakeOver
from gank.encounters.choices import disputes, narrating, offering, orders, proposing, stunts
from gank.encounters.choices.together import MoveTogether
from gank.encounters.fighting import may_stand_in
from gank.encounters.progress import TAKE_TURN
from gank.models import Combatant, Encounter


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
    choices: list[Choice] = [*stunts.answers(encounter, player, data)]
    acting = [each for each in joined if each.task_code == TAKE_TURN]
    if len(acting) > 1:
        choices.append(MoveTogether(encounter, _in_turn_order(encounter, acting), data))
    for seat in sorted(seats, key=lambda seat: not seat.task_code):
        if seat.accepted and encounter.state:
            own = [
                *offering.for_seat(encounter, seat, data),
                *orders.choices(encounter, seat, data),
            ]
            for choice in own if len(acting) > 1 and seat in acting else ():
                choice.menu = choice.menu or common_choices.OTHER
            choices += own
        else:
            choices += proposing.for_seat(encounter, seat, data)
    choices += proposing.for_player(encounter, player, data)
    others = (it for it in encounter.joined if it.task_code and it.player_id != player.pk)
    absent = [it for it in others if encounter.state and may_stand_in(encounter, player, it)]
    standing_in = (each for it in absent for each in offering.for_a_stand_in(encounter, it, data))
    return [*choices, *as_narrator, *courtesies, *standing_in]


def _in_turn_order(encounter: Encounter, seats: list[Combatant]) -> list[Combatant]:
    order = encounter.position.rotation_order
    return sorted(seats, key=lambda seat: order.index(seat.name))
