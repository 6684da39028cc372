"""Carrying out a standing order in a war."""

from decimal import Decimal

from board.fights.choice import Submission
from board.models import Order, Seat
from board.referee import Refusal
from jimothy.models import Belligerent, War
from jimothy.rules import legality
from jimothy.rules.damage import written
from jimothy.wars import fighting, forces


def describe(war: War, its_seat: Seat) -> str:
    seat = war.belligerent(its_seat.name)
    figure = _forces_for(seat.order, war, seat)
    at = written(figure) if figure is not None else "not yet given"
    return f"{seat.order} Defense Forces: {'fetched' if forces.are_fetched(seat.nation) else at}."


def _forces_for(order: Order, war: War, seat: Belligerent) -> Decimal | None:
    """The nation's current Defense Forces, unless the order stores a figure.

    Orders in practice wars do. So do orders stored by older versions, which copy the figure to
    the nation when they are first played.
    """
    if "defense_forces" in order.move and (war.practice or not order.played):
        return Decimal(order.move["defense_forces"])
    return seat.nation.defense_forces


def obey(order: Order, submission: Submission) -> None:
    war = War.objects.get(pk=submission.fight_id)
    state = war.position(order.seat.name)
    army = state.army(order.seat.name)
    if army.hp < (order.move.get("stop_below") or 0):
        raise Refusal(f"{army.name} is down to {army.hp} HP, so it is your turn to decide.")
    fighting.attack(
        submission,
        defense_forces=_forces_for(order, war, war.belligerent(army.name)),
        special=bool(order.move.get("special")) and not legality.why_no_special(state, army),
        target=order.move["target"],
        replaced=None if order.played else order.move.get("replaced"),
    )
