"""Standing orders. The scheduler plays each at most once a tick, and each only so many times."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet

from board import permissions
from board.fights import games, log, notifications
from board.fights.choice import Submission
from board.models import Fight, FightTask, Order, Post, Seat
from board.records import Json
from board.referee import Refusal
from board.threads import posting, prose

MOST_TIMES = 60


def place(
    submission: Submission, *, trigger: str, summary: str, move: Json, repeat: bool = False
) -> str:
    """Stores an order and returns a URL. A repeating order posts one line of text a turn."""
    with log.playing(Fight, submission) as fight:
        seat = submission.seat_among(fight.seats.all())
        if not fight.is_open:
            raise Refusal("The fight is over.")
        text = submission.text
        lines = [line.strip() for line in text.split("\n") if line.strip()] if repeat else [text]
        for line in lines:
            # Validates the text now, so that it is not refused when played. Nothing is saved.
            prose.check_and_set(Post(thread=fight.thread), line, writer=submission.player)
        withdraw([seat], "You replaced it.")
        Order.objects.create(
            seat=seat,
            trigger=trigger,
            summary=summary,
            move=move,
            lines=lines or [""],
            times=MOST_TIMES if repeat else 1,
        )
        return fight.thread.composer_url


def cancel(submission: Submission) -> str:
    with log.changing(Fight, submission.fight_id) as fight:
        seat = submission.seat_among(fight.seats.all())
        withdraw([seat], "You cancelled it.", submission.text)
        posting.raise_version(fight.thread)  # for its player's other tabs
        return fight.thread.last_post_url


def due() -> QuerySet[Order]:
    orders = Order.objects.filter(seat__task_code=F("trigger"), seat__fight__thread__locked=False)
    return orders.select_related("seat__fight__thread", "seat__player")


def carry_out(order: Order) -> None:
    seat: Seat = order.seat
    fight, game = seat.fight, games.of(seat.fight)
    game.orders.look_up(games.load(fight), seat.name, moving=True)
    with transaction.atomic():
        # Another scheduler, or the player, may have got there first.
        is_overdue = posting.lock(fight.pk).fight.is_overdue
        if is_overdue or not due().filter(pk=order.pk, played=order.played).exists():
            return
        text = order.lines[order.played % len(order.lines)]
        submission = Submission(fight.pk, seat.player, seat.pk, None, text, order=True)
        # Counted first, because a move that ends the fight returns the unplayed lines.
        Order.objects.filter(pk=order.pk).update(played=F("played") + 1)
        try:
            if permissions.is_suspended(seat.player):
                raise Refusal("You are suspended.")
            game.orders.obey(order, submission)
        except Refusal as refusal:
            drop(order, str(refusal))
            return
        if order.times == 1:
            order.delete()
            # If the move did not end the turn, its player must be told that the rest waits.
            for task in FightTask.objects.filter(seat=seat, code=order.trigger):
                notifications.asked(task)
        elif order.played + 1 >= order.times:
            drop(order, f"It has been played {order.times} times.")


def drop(order: Order, why: str) -> None:
    if Order.objects.filter(pk=order.pk).delete()[0]:
        notifications.order_dropped(order, why)
        # So that its player's page stops offering to cancel.
        posting.raise_version_on_commit(order.seat.fight_id)


def drop_all(seats: QuerySet[Seat], why: str) -> None:
    for order in Order.objects.filter(seat__in=seats):
        drop(order, why)


def withdraw(seats: Iterable[Seat], why: str, *typed: str) -> None:
    for order in Order.objects.filter(seat__in=seats):
        notifications.order_withdrawn(order, why, *typed)
        order.delete()
