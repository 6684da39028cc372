"""Choices that leave a standing order."""

from typing import Any

from django import forms
from django.db import transaction

from board.fights import standing_orders
from board.fights.choice import Submission
from board.fights.common_choices import ORDERS, READ_LATER, REPLACES
from board.fights.standing_orders import MOST_TIMES
from jimothy.models import Belligerent, War
from jimothy.nations.fields import DefenseForcesField
from jimothy.wars import fighting, matchmaking
from jimothy.wars.choices.base import WarChoice
from jimothy.wars.progress import ATTACK


class NextAttack(WarChoice):
    action, label, menu = "order", "Write your next attack now", ORDERS
    hint = "It is played, with your text, as soon as your turn comes."
    repeat, goes_stale, readers_label = False, False, READ_LATER

    defense_forces = DefenseForcesField(help_text="If you give a newer figure, that is used.")
    target = forms.ChoiceField()
    special = forms.BooleanField(label="Use the special attack when it is ready", required=False)

    def prepare(self) -> None:
        self.hint += REPLACES if hasattr(self.seat, "order") else ""
        state = self.war.position()
        army = state.army(self.seat.name)
        self.offer("target", {enemy.name: enemy.name for enemy in state.enemies(army)})
        self.prepare_attack(army, self.seat.nation.defense_forces)

    @transaction.atomic
    def play(self, submission: Submission) -> str:
        move: dict[str, Any] = dict(self.cleaned_data)
        figure = move.pop("defense_forces", None)
        if self.war.practice and figure is not None:  # practice leaves the nation's own alone
            move["defense_forces"] = str(figure)
        elif figure is not None and (replaced := fighting.replaced_by(self.seat.nation, figure)):
            move["replaced"] = replaced
        summary = f"{'Keep attacking' if self.repeat else 'Attack'} {move['target']}"
        summary += f", and stop below {move['stop_below']} HP." if move.get("stop_below") else "."
        then = standing_orders.place(
            submission, trigger=ATTACK, summary=summary, move=move, repeat=self.repeat
        )
        if figure is not None and not self.war.practice:
            fighting.report_forces(self.seat.nation, figure)
        return then


class KeepAttacking(NextAttack):
    action, label, repeat = "orders", "Keep attacking for me", True
    hint = f"For up to {MOST_TIMES} turns. Each line of your text is used for one, in a cycle."

    stop_below = forms.IntegerField(
        label="Stop and ask me below this many HP", min_value=1, max_value=100_000, required=False
    )

    def prepare(self) -> None:
        """Shown outside the menu until the nation's first attack, if the war looks long."""
        super().prepare()
        has_attacked = self.war.position().army(self.seat.name).defense_forces is not None
        if has_attacked or self.war.practice or hasattr(self.seat, "order"):
            return
        if (forecast := matchmaking.of_a_war(self.war)) and forecast.is_long:
            self.menu, self.preselect = "", False
            self.hint = f"This war may take about {forecast.turns} turns. {self.hint}"


def for_seat(war: War, seat: Belligerent) -> list[type[WarChoice]]:
    is_still_in = war.is_open and war.all_accepted and not war.position().army(seat.name).out
    if war.is_mirrored or not is_still_in:  # nobody would copy an order's attack to the RMB
        return []
    return [KeepAttacking] if seat.task_code else [NextAttack, KeepAttacking]
