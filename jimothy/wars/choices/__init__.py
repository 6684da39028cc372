"""What the composer offers in a war."""

from django.http import QueryDict

from accounts.models import User
from board.fights import common_choices
from board.fights.choice import Choice
from board.models import Fight
from jimothy.models import War
from jimothy.wars.choices import fighting, orders, proposing, stakes


def for_player(war: War, player: User, data: QueryDict) -> list[Choice]:
    seats = [each for each in war.belligerents if each.player_id == player.pk]
    if war.is_open:
        war.load_nations(seats)
    choices: list[Choice] = []
    for seat in sorted(seats, key=lambda seat: not seat.task_code):
        if war.status == Fight.Status.PROPOSED:
            choices += (kind(war, seat, data) for kind in proposing.for_seat(war, seat))
        elif war.status == Fight.Status.RUNNING:
            choices += fighting.choices(war, seat, data)
        choices += (kind(war, seat, data) for kind in orders.for_seat(war, seat))
        choices += stakes.about_debts(war, seat, data)
    return [*choices, *common_choices.for_seats(war, war.belligerents, seats, data)]
