"""Choices that the composer offers in any game."""

from collections.abc import Iterator, Sequence
from functools import partial

from django.http import QueryDict
from django.utils.text import Truncator

from board.fights import draws, games, rematches, standing_orders, tasks, time_and_take_backs
from board.fights.choice import Choice, FightChoice
from board.fights.interfaces import Ending
from board.models import Fight, Seat
from board.referee import Slip

OTHER = "More moves"
ORDERS = "Standing orders"
READ_LATER = "{readers} once it is played"
REPLACES = " It replaces the order that you have now."


class CancelOrder(FightChoice):
    action, label, menu = "cancel_order", "Cancel your standing order", ORDERS
    goes_stale, done = False, "Your standing order is cancelled."
    readers_label = "nothing is posted"
    play = staticmethod(standing_orders.cancel)

    def prepare(self) -> None:
        if not hasattr(seat := self.seat, "order"):
            self.why_not = "Your standing order has already stopped."
            return
        self.summary = games.of(self.fight).orders.describe(self.fight, seat)
        self.hint = f"Only you can see it. {self.summary}"
        if prose := Truncator(" ".join(seat.order.lines[seat.order.played :])).chars(200):
            self.hint += f" Its text comes back in your inbox: “{prose}”"


class OfferDraw(FightChoice):
    action, menu = "draw", OTHER
    hint = "If all agree before the next move, nobody wins."
    play = staticmethod(draws.offer_draw)

    def prepare(self) -> None:
        self.game = games.of(self.fight)
        self.label = f"Offer {self.game.draw_name}"
        is_offered = any(each.offers_draw for each in self.game.rules.seats(self.fight))
        if is_offered and self.seat in tasks.yet_to_agree(self.fight):
            self.label, self.menu, self.is_an_answer = f"Agree to {self.game.draw_name}", "", True

    def preview(self) -> Slip | None:
        if draws.is_last_to_agree(self.fight, self.seat):
            return self.game.rules.step(self.fight, self.game.rules.ending(Ending.DRAW)).slip
        return None


class TakeBackDraw(FightChoice):
    action, menu = "draw", OTHER
    play = staticmethod(partial(draws.offer_draw, offered=False))

    def prepare(self) -> None:
        self.label = f"Take back the offer of {games.of(self.fight).draw_name}"


class RefuseDraw(Choice):
    action, label, is_an_answer = "refuse_draw", "Refuse the offer", True
    play = staticmethod(draws.refuse_draw)


class GiveTime(Choice):
    action, menu = "give_time", OTHER
    label = f"Give your opponent {time_and_take_backs.GIFT_HOURS} more hours"
    hint = "It changes nothing but their deadline, and cannot be taken back."
    goes_stale = False
    play = staticmethod(time_and_take_backs.give_time)


class AskToTakeBack(Choice):
    action, label, menu = "take_back", "Ask to take back your last move", OTHER
    hint = "Every other player who is still in must agree."
    play = staticmethod(time_and_take_backs.ask_to_take_back)


class AllowTakeBack(Choice):
    action, label, is_an_answer = "allow_back", "Allow the take-back", True
    play = staticmethod(partial(time_and_take_backs.answer_take_back, allow=True))


class RefuseTakeBack(Choice):
    action, label, is_an_answer = "refuse_back", "Refuse the take-back", True
    play = staticmethod(partial(time_and_take_backs.answer_take_back, allow=False))


class Rematch(FightChoice):
    action, label, preselect = "rematch", "Ask for a rematch", False
    hint = "The same fighters, in a new thread. The others may decline."
    goes_stale = False
    play = staticmethod(rematches.rematch)

    def prepare(self) -> None:
        self.why_not = rematches.why_no_rematch(self.fight)


def for_seats(
    fight: Fight, seats: Sequence[Seat], own: Sequence[Seat], data: QueryDict
) -> Iterator[Choice]:
    """`seats` are all who have accepted, and `own` are the reader's among them."""
    for seat in own:
        came_too_late = "play" in data and data.get("choice") == f"{CancelOrder.action}_{seat.pk}"
        if hasattr(seat, "order") or came_too_late:
            yield CancelOrder(fight, seat, data)
    if own and fight.status == Fight.Status.OVER and games.of(fight).rematches.is_offered(fight):
        yield Rematch(fight, own[0], data)
    if not own or fight.status != Fight.Status.RUNNING:
        return
    if any(seat.offers_draw for seat in seats):
        asked = [seat for seat in tasks.yet_to_agree(fight) if seat in own]
        yield from (RefuseDraw(seat, data) for seat in asked[:1])
    if time_and_take_backs.is_asked_to_consent(fight, own):
        yield from (AllowTakeBack(own[0], data), RefuseTakeBack(own[0], data))
    if time_and_take_backs.opponent_on_the_clock(fight, own[0], seats):
        yield GiveTime(own[0], data)
    if not (fight.takeback_is_open or fight.is_mirrored):
        yield from (AskToTakeBack(seat, data) for seat in own if seat.pk == fight.last_mover)
