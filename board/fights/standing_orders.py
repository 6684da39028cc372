"""Standing orders. The ticker plays each at most once a tick, and each only so many times."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet

from board import access
from board.fights import games, log, notifications
from board.fights.choice import Submission
from board.models import Match, Order, Post, Prompt, Seat
from board.records import Json
from board.referee import Refusal
from board.threads import posting, prose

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
            # To refuse it now, and not when its turn comes. The post is not saved.
            prose.write(Post(thread=match.thread), line, writer=submission.player)
        withdraw([seat], "You replaced it.")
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
    with log.changing(Match, submission.match_id) as match:
        seat = submission.seat_among(match.seats.all())
        withdraw([seat], "You cancelled it.", submission.text)
        posting.raise_version(match.thread)  # for its player's other tabs
        return match.thread.last_post_url


def due() -> QuerySet[Order]:
    orders = Order.objects.filter(seat__prompt=F("trigger"), seat__match__thread__locked=False)
    return orders.select_related("seat__match__thread", "seat__player")


def carry_out(order: Order) -> None:
    seat: Seat = order.seat
    match, game = seat.match, games.of(seat.match)
    game.orders.look_up(games.load(match), seat.name, moving=True)
    with transaction.atomic():
        # Another ticker, or the player, may have got there first.
        is_overdue = posting.lock(match.pk).match.is_overdue
        if is_overdue or not due().filter(pk=order.pk, played=order.played).exists():
            return
        text = order.lines[order.played % len(order.lines)]
        submission = Submission(match.pk, seat.player, seat.pk, None, text, order=True)
        # Counted first, since the move may end the fight, which hands back unplayed lines.
        Order.objects.filter(pk=order.pk).update(played=F("played") + 1)
        try:
            if access.is_suspended(seat.player):
                raise Refusal("You are suspended.")
            game.orders.obey(order, submission)
        except Refusal as refusal:
            drop(order, str(refusal))
            return
        if order.times == 1:
            order.delete()
            # If the move did not end the turn, its player must be told that the rest waits.
            for prompt in Prompt.objects.filter(seat=seat, code=order.trigger):
                notifications.asked(prompt)
        elif order.played + 1 >= order.times:
            drop(order, f"It has been played {order.times} times.")


def drop(order: Order, why: str) -> None:
    if Order.objects.filter(pk=order.pk).delete()[0]:
        notifications.order_dropped(order, why)
        # So that its player's page stops offering to cancel.
        posting.raise_version_on_commit(order.seat.match_id)


def drop_all(seats: QuerySet[Seat], why: str) -> None:
    for order in Order.objects.filter(seat__in=seats):
        drop(order, why)


def withdraw(seats: Iterable[Seat], why: str, *typed: str) -> None:
    for order in Order.objects.filter(seat__in=seats):
        notifications.order_withdrawn(order, why, *typed)
        order.delete()
