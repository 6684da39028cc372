"""Standing orders: the ordinary choices, checked as if it were the fighter's turn."""

from dataclasses import replace

from django.http import QueryDict

from board.fights import standing_orders
from board.fights.choice import Choice, Submission
from board.fights.common_choices import ORDERS, READ_LATER, REPLACES
from board.referee import Slip
from gank.encounters.choices.fighting import Aim, Attack, FighterChoice, Pass, UseListed
from gank.encounters.progress import TAKE_TURN
from gank.models import Combatant, Encounter
from gank.rules import engine
from gank.rules.fight import Fight
from gank.rules.record import MOVE


class StandingOrder(FighterChoice):
    menu, goes_stale, readers_label = ORDERS, False, READ_LATER

    def position(self, encounter: Encounter, seat: Combatant) -> Fight:
        return replace(encounter.position, may_act=(seat.name,), pending=())

    def prepare(self) -> None:
        super().prepare()
        self.label = f"Next turn: {self.label}"
        self.hint += REPLACES if hasattr(self.seat, "order") else ""

    def preview(self) -> Slip:
        move = self.move(**self.cleaned_data)
        headline = (self.blind_preview(move) or engine.apply(self.fight, move)[1]).headline
        caveat = "As things stand. It is played when your turn comes"
        return Slip(headline=headline, lines=(caveat,))

    def play(self, submission: Submission) -> str:
        move = MOVE.dump(self.move(**self.cleaned_data))
        summary = self.label + (f", at {move['target']}." if "target" in move else ".")
        return standing_orders.place(submission, trigger=TAKE_TURN, summary=summary, move=move)


class AttackOrder(StandingOrder, Attack):
    action = "order_attack"


class ListedOrder(StandingOrder, UseListed):
    action = "order_listed"


class AimOrder(StandingOrder, Aim):
    action, menu = "order_aim", ORDERS


class PassOrder(StandingOrder, Pass):
    action = "order_pass"


def choices(encounter: Encounter, seat: Combatant, data: QueryDict) -> list[Choice]:
    fight, me = encounter.position, encounter.position.fighter(seat.name)
    if me.out or me.arriving or seat.name in (*fight.may_act, *fight.asked):
        return []
    usable = (it for it in me.character.listed_moves if fight.allies(me) or not it.guards)
    listed = (ListedOrder(encounter, seat, data, each) for each in usable)
    plain = (kind(encounter, seat, data) for kind in (AimOrder, PassOrder))
    ahead = [AttackOrder(encounter, seat, data), *listed, *plain]
    return [choice for choice in ahead if not choice.why_not]
