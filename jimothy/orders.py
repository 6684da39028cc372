"""Standing orders in a war: the composer's choices for them, and carrying one out."""

from decimal import Decimal
from typing import Any

from django import forms

from board.choices import ORDERS
from board.models import Order
from board.referee import Refusal
from board.services import orders
from board.services.log import Submission
from jimothy import forces
from jimothy.choices import WarChoice
from jimothy.fields import DefenseForcesField
from jimothy.models import Belligerent, War
from jimothy.services import fighting
from jimothy.services.standing import ATTACK


class NextAttack(WarChoice):
    action, label, drawer = "order", "Write your next attack now", ORDERS
    hint = "It is played, with your text, as soon as your turn comes."
    repeat = False

    defense_forces = DefenseForcesField()
    target = forms.ChoiceField()
    special = forms.BooleanField(label="Use the special attack when it is ready", required=False)

    def prepare(self) -> None:
        state = self.war.position()
        army = state.army(self.seat.name)
        self.offer("target", {enemy.name: enemy.name for enemy in state.enemies(army)})
        self.fields["defense_forces"].initial = self.seat.nation.defense_forces
        if forces.are_fetched(self.seat.nation):
            del self.fields["defense_forces"]
        if not army.nation.advanced:
            del self.fields["special"]

    def play(self, submission: Submission) -> str:
        move: dict[str, Any] = dict(self.cleaned_data)
        move["defense_forces"] = str(move.get("defense_forces", self.seat.nation.defense_forces))
        summary = f"{'Keep attacking' if self.repeat else 'Attack'} {move['target']}"
        summary += f", and stop below {move['stop_below']} HP." if move.get("stop_below") else "."
        return orders.place(
            submission, trigger=ATTACK, summary=summary, move=move, repeat=self.repeat
        )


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


def obey(order: Order, submission: Submission) -> None:
    state = War.objects.get(pk=submission.match_id).position(order.seat.name)
    army = state.army(order.seat.name)
    if army.hp < (order.move.get("stop_below") or 0):
        raise Refusal(f"{army.name} is down to {army.hp} HP, so it is your turn to decide.")
    is_charged = army.nation.advanced and army.charge >= state.house_rules.special_wait
    fighting.attack(
        submission,
        defense_forces=Decimal(order.move["defense_forces"]),
        special=bool(order.move.get("special") and is_charged),
        target=order.move["target"],
    )
