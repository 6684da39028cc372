"""Offering a draw, and answering an offer."""

from django.db import transaction

from board.fights import games, log, notifications, tasks
from board.fights.choice import Submission
from board.fights.interfaces import DRAW, Ending
from board.fights.lifecycle import clear_draw_offers, play, under_way
from board.models import Fight, Post, Seat
from board.referee import Refusal, Slip


@transaction.atomic
def offer_draw(submission: Submission, *, offered: bool = True) -> Post:
    """An offer lasts until the next move. The fight ends when the last player agrees."""
    with under_way(submission) as (fight, seat):
        game = games.of(fight)
        if seat.name not in game.rules.still_in(fight):
            raise Refusal(f"{seat.name} is out of the fight.")
        if offered and is_last_to_agree(fight, seat):
            return play(fight, game.rules.ending(Ending.DRAW), by=submission)
        seat.offers_draw = offered
        seat.save(update_fields=["offers_draw"])
        headline = f"{seat} {'offers' if offered else 'takes back the offer of'} {game.draw_name}"
        told = () if offered else game.rules.seats(fight)
        post = log.append(fight, Slip(headline=headline), by=submission, affects=told)
    if offered:
        notifications.offered(fight, post, headline)
    return post


def is_last_to_agree(fight: Fight, seat: Seat) -> bool:
    return fight.practice or not tasks.yet_to_agree(fight, offering=seat)


def refuse_draw(submission: Submission) -> Post:
    """One refusal ends the offer for everyone."""
    with under_way(submission) as (fight, seat):
        if not fight.fight_tasks.filter(player=submission.player, code=DRAW).exists():
            raise Refusal("No offer is waiting for your answer.")
        slip = Slip(headline=f"{seat} refuses the offer, and fights on")
        return log.append(fight, slip, by=submission, affects=clear_draw_offers(fight))
