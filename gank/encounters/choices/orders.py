"""Standing orders: the ordinary choices, checked as if it were the fighter's turn."""

from dataclasses import replace

from django.http import QueryDict

from board.fights import standing_orders
from board.fights.choice import Choice, Submission
from board.fights.common_choices import ORDERS, REPLACES
from board.referee import Slip
from gank.encounters.choices.fighting import Attack, FighterChoice, Pass, UseListed
from gank.encounters.progress import TAKE_TURN
from gank.models import Combatant, Encounter
from gank.rules import engine
from gank.rules.fight import Fight
from gank.rules.record import MOVE


class StandingOrder(FighterChoice):
    menu, goes_stale = ORDERS, False

    def position(self, encounter: Encounter, seat: Combatant) -> Fight:
        return replace(encounter.position, turn=seat.name, waiting=None, made=())

    def prepare(self) -> None:
        super().prepare()
        self.label = f"Next turn: {self.label}"
        self.hint += REPLACES if hasattr(self.seat, "order") else ""

    def preview(self) -> Slip:
        headline = engine.apply(self.fight, self.move(**self.cleaned_data))[1].headline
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


class PassOrder(StandingOrder, Pass):
    action = "order_pass"


def choices(encounter: Encounter, seat: Combatant, data: QueryDict) -> list[Choice]:
    fight, me = encounter.position, encounter.position.fighter(seat.name)
    if me.out or me.arriving or seat.name in (fight.turn, fight.waiting_for):
        return []
    listed = (ListedOrder(encounter, seat, data, each) for each in me.character.listed_moves)
    ahead = [AttackOrder(encounter, seat, data), *listed, PassOrder(encounter, seat, data)]
    return [choice for choice in ahead if not choice.why_not]
