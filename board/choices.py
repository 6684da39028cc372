"""Choices that the composer offers in either game."""

from collections.abc import Iterator, Sequence

from django.http import QueryDict
from django.utils.text import Truncator

from board import games
from board.composer import Choice
from board.models import Match, Post, Seat
from board.services import courtesies, orders
from board.services.log import Submission

OTHER = "Other moves"
ORDERS = "Standing orders"
REPLACES = " It replaces the order that you have now."


class CancelOrder(Choice):
    action, label, drawer = "cancel_order", "Cancel your standing order", ORDERS
    goes_stale, done = False, "Your standing order is cancelled."

    def __init__(self, match: Match, seat: Seat, data: QueryDict) -> None:
        super().__init__(seat, data)
        if not hasattr(seat, "order"):
            self.why_not = "Your standing order has already stopped."
            return
        self.summary = games.get(match.game).describe_order(match, seat)
        self.hint = f"Only you can see it. {self.summary}"
        if prose := Truncator(" ".join(seat.order.lines[seat.order.played :])).chars(200):
            self.hint += f" Its text comes back in your inbox: “{prose}”"

    def play(self, submission: Submission) -> str:
        return orders.cancel(submission)


class RefuseDraw(Choice):
    action, label, preselect = "refuse_draw", "Refuse the offer", False

    def play(self, submission: Submission) -> Post:
        return courtesies.refuse_draw(submission)


class GiveTime(Choice):
    action, drawer = "give_time", OTHER
    label = f"Give your opponent {courtesies.GIFT_HOURS} more hours"
    hint = "It changes nothing but their deadline, and cannot be taken back."
    goes_stale = False

    def play(self, submission: Submission) -> Post:
        return courtesies.give_time(submission)


class AskToTakeBack(Choice):
    action, label, drawer = "take_back", "Ask to take back your last move", OTHER
    hint = "Every other player who is still in must agree."

    def play(self, submission: Submission) -> Post:
        return courtesies.ask_to_take_back(submission)


class AllowTakeBack(Choice):
    action, label, preselect = "allow_back", "Allow the take-back", False

    def play(self, submission: Submission) -> Post:
        return courtesies.answer_take_back(submission, allow=True)


class RefuseTakeBack(Choice):
    action, label, preselect = "refuse_back", "Refuse the take-back", False

    def play(self, submission: Submission) -> Post:
        return courtesies.answer_take_back(submission, allow=False)


class Rematch(Choice):
    action, label, preselect = "rematch", "Ask for a rematch", False
    hint = "The same fighters, in a new thread. The others may decline."
    goes_stale = False

    def __init__(self, match: Match, seat: Seat, data: QueryDict) -> None:
        super().__init__(seat, data)
        self.why_not = courtesies.why_no_rematch(match)

    def play(self, submission: Submission) -> Post:
        return courtesies.rematch(submission)


def for_seats(
    match: Match, seats: Sequence[Seat], own: Sequence[Seat], data: QueryDict
) -> Iterator[Choice]:
    """`seats` are all who have accepted, and `own` are the reader's among them."""
    for seat in own:
        came_too_late = "play" in data and data.get("choice") == f"{CancelOrder.action}_{seat.pk}"
        if hasattr(seat, "order") or came_too_late:
            yield CancelOrder(match, seat, data)
    if own and match.status == Match.Status.OVER:
        yield Rematch(match, own[0], data)
    if not own or match.status != Match.Status.RUNNING:
        return
    if any(seat.offers_draw for seat in seats):
        game = games.get(match.game)
        still_in = [seat for seat in seats if seat.name in game.still_in(match)]
        asked = [seat for seat in game.yet_to_agree(still_in) if seat in own]
        yield from (RefuseDraw(seat, data) for seat in asked[:1])
    if courtesies.is_asked_to_consent(match, own):
        yield from (AllowTakeBack(own[0], data), RefuseTakeBack(own[0], data))
    if courtesies.opponent_on_the_clock(match, own[0], seats):
        yield GiveTime(own[0], data)
    if not match.takeback_is_open:
        yield from (AskToTakeBack(seat, data) for seat in own if seat.pk == match.last_mover)
