"""Standing orders. The clock plays each at most once a tick, and each only so many times."""

from django.db.models import F, QuerySet

from board import games, markup, restrictions
from board.models import Match, Order, Seat
from board.notices import events
from board.records import Json
from board.referee import Refusal
from board.services import log, posts
from board.services.log import Submission

MOST_TIMES = 60


def place(
    submission: Submission, *, trigger: str, summary: str, move: Json, repeat: bool = False
) -> str:
    """One that repeats takes a line of its text for each turn. Returns where to go next."""
    with log.playing(Match, submission) as match:
        seat = submission.seat_among(match.seats.all())
        if not match.is_open:
            raise Refusal("The fight is over.")
        text = submission.text
        lines = [line.strip() for line in text.split("\n") if line.strip()] if repeat else [text]
        for line in lines:
            markup.render(line)  # to refuse it now, and not when its turn comes
        log.withdraw_orders([seat], "You replaced it.")
        Order.objects.create(
            seat=seat,
            trigger=trigger,
            summary=summary,
            move=move,
            lines=lines or [""],
            times=MOST_TIMES if repeat else 1,
        )
        return f"{match.get_absolute_url()}?page={match.thread.last_page}#composer"


def cancel(submission: Submission) -> str:
    with log.locked(Match, submission.match_id) as match:
        seat = submission.seat_among(match.seats.all())
        log.withdraw_orders([seat], "You cancelled it.", submission.text)
        posts.touch(match.thread)  # for its player's other tabs
        return match.thread.last_post_url


def due() -> QuerySet[Order]:
    orders = Order.objects.filter(seat__prompt=F("trigger"), seat__match__thread__locked=False)
    return orders.select_related("seat__match__thread", "seat__player")


def carry_out(order: Order) -> None:
    seat: Seat = order.seat
    match, game = seat.match, games.get(seat.match.game)
    game.before_order(order)
    with log.locked(Match, match.pk) as current:
        # Another clock, or the player, may have got there first.
        if current.is_overdue or not due().filter(pk=order.pk, played=order.played).exists():
            return
        text = order.lines[order.played % len(order.lines)]
        submission = Submission(
            match.pk, seat.player, seat.pk, current.entry_count, text, order=True
        )
        # Counted first, since the move may end the fight, which hands back unplayed lines.
        Order.objects.filter(pk=order.pk).update(played=F("played") + 1)
        try:
            if restrictions.is_suspended(seat.player):
                raise Refusal("You are suspended.")
            game.obey(order, submission)
        except Refusal as refusal:
            drop(order, str(refusal))
            return
        if order.times == 1:
            order.delete()
            # A second Move Action leaves the turn where it was.
            for waiting in Seat.objects.filter(pk=seat.pk, prompt=order.trigger):
                events.prompted(waiting.match, waiting)
        elif order.played + 1 >= order.times:
            drop(order, f"It has been played {order.times} times.")


def drop(order: Order, why: str) -> None:
    if Order.objects.filter(pk=order.pk).delete()[0]:
        events.order_dropped(order, why)
        posts.touch_soon(order.seat.match_id)  # so that its player's page stops offering to cancel


def drop_all(seats: QuerySet[Seat], why: str) -> None:
    for order in Order.objects.filter(seat__in=seats):
        drop(order, why)
