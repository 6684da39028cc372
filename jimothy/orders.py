"""Standing orders in a war: the composer's choices for them, and carrying one out."""

from decimal import Decimal
from typing import Any

from django import forms
from django.db import transaction

from board.choices import ORDERS, REPLACES
from board.models import Order
from board.referee import Refusal
from board.services import orders
from board.services.log import Submission
from jimothy import forces
from jimothy.choices import WarChoice
from jimothy.fields import DefenseForcesField
from jimothy.models import Belligerent, War
from jimothy.rules.damage import written
from jimothy.services import fighting
from jimothy.services.standing import ATTACK


class NextAttack(WarChoice):
    action, label, drawer = "order", "Write your next attack now", ORDERS
    hint = "It is played, with your text, as soon as your turn comes."
    repeat, goes_stale = False, False

    defense_forces = DefenseForcesField(help_text="If you give a newer figure, that is used.")
    target = forms.ChoiceField()
    special = forms.BooleanField(label="Use the special attack when it is ready", required=False)

    def prepare(self) -> None:
        self.hint += REPLACES if hasattr(self.seat, "order") else ""
        state = self.war.position()
        army = state.army(self.seat.name)
        self.offer("target", {enemy.name: enemy.name for enemy in state.enemies(army)})
        self.fields["defense_forces"].initial = self.seat.nation.defense_forces
        if forces.are_fetched(self.seat.nation):
            del self.fields["defense_forces"]
        if not army.nation.advanced:
            del self.fields["special"]

    @transaction.atomic
    def play(self, submission: Submission) -> str:
        move: dict[str, Any] = dict(self.cleaned_data)
        figure = move.pop("defense_forces", None)
        if self.war.practice and figure is not None:  # practice leaves the nation's own alone
            move["defense_forces"] = str(figure)
        summary = f"{'Keep attacking' if self.repeat else 'Attack'} {move['target']}"
        summary += f", and stop below {move['stop_below']} HP." if move.get("stop_below") else "."
        then = orders.place(
            submission, trigger=ATTACK, summary=summary, move=move, repeat=self.repeat
        )
        if figure is not None and not self.war.practice:
            fighting.report_forces(self.seat.nation, figure)
        return then


class KeepAttacking(NextAttack):
    action, label, repeat = "orders", "Keep attacking for me", True
    hint = (
        f"For up to {orders.MOST_TIMES} turns. Each line of your text is used for one, in a cycle."
    )

    stop_below = forms.IntegerField(
        label="Stop and ask me below this many HP", min_value=1, max_value=100_000, required=False
    )


def for_seat(war: War, seat: Belligerent) -> list[type[WarChoice]]:
    if not (war.is_open and war.all_accepted) or war.position().army(seat.name).out:
        return []
    return [KeepAttacking] if seat.prompt else [NextAttack, KeepAttacking]


def prepare(order: Order) -> None:
    seat = Belligerent.objects.get(pk=order.seat_id)
    forces.bring_up_to_date(seat.nation, War.objects.get(pk=seat.match_id), attacking=True)


def describe(war: War, seat: Belligerent) -> str:
    figure = _forces_for(seat.order, war, seat)
    at = written(figure) if figure is not None else "not yet given"
    return f"{seat.order} Defense Forces: {'fetched' if forces.are_fetched(seat.nation) else at}."


def _forces_for(order: Order, war: War, seat: Belligerent) -> Decimal | None:
    """The nation's own, as they are now.

    An order holds a figure in practice, or if the first release stored it. That release gave the
    figure to the nation only when the order was first played.
    """
    if "defense_forces" in order.move and (war.practice or not order.played):
        return Decimal(order.move["defense_forces"])
    return seat.nation.defense_forces


def obey(order: Order, submission: Submission) -> None:
    war = War.objects.get(pk=submission.match_id)
    state = war.position(order.seat.name)
    army = state.army(order.seat.name)
    if army.hp < (order.move.get("stop_below") or 0):
        raise Refusal(f"{army.name} is down to {army.hp} HP, so it is your turn to decide.")
    is_charged = army.nation.advanced and army.charge >= state.house_rules.special_wait
    fighting.attack(
        submission,
        defense_forces=_forces_for(order, war, war.belligerent(army.name)),
        special=bool(order.move.get("special") and is_charged),
        target=order.move["target"],
    )
