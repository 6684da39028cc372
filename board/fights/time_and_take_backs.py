"""What players can do for each other in any game: give time, and allow a take-back."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction

from accounts.models import User
from board.fights import clock, games, lifecycle, log, notifications, undo
from board.fights.choice import Submission
from board.fights.interfaces import TAKE_BACK
from board.models import Entry, Fight, Post, Seat
from board.referee import Refusal, Slip
from board.time import now

GIFT_HOURS = 24
FURTHEST_DEADLINE = timedelta(days=14)


def give_time(submission: Submission) -> Post:
    with lifecycle.under_way(submission) as (fight, giver):
        waited_on = opponent_on_the_clock(fight, giver, fight.seats.filter(accepted=True))
        if waited_on is None or fight.deadline is None:
            raise Refusal("Time can be given only to an opponent whose clock is running.")
        if fight.deadline - now() > FURTHEST_DEADLINE:
            raise Refusal(f"The deadline is already over {FURTHEST_DEADLINE.days} days away.")
        slip = Slip(headline=f"{giver} gives {waited_on} another {GIFT_HOURS} hours")
        post = log.append(fight, slip, by=submission, affects=[waited_on])
        clock.add_time(fight, GIFT_HOURS)
        return post


def opponent_on_the_clock(fight: Fight, giver: Seat, seats: Iterable[Seat]) -> Seat | None:
    """The opponent who can be given time. A fighter who is out cannot give any."""
    if fight.deadline is None or giver.name not in games.of(fight).rules.still_in(fight):
        return None
    return next((each for each in seats if each.task_code and each.side != giver.side), None)


@transaction.atomic
def ask_to_take_back(submission: Submission) -> Post:
    """The request lasts until the next move."""
    with lifecycle.under_way(submission) as (fight, seat):
        if fight.is_mirrored:
            raise Refusal("This fight is fought elsewhere, where no move can be taken back.")
        last: Entry | None = fight.moves().filter(player__is_active=True).last()
        if last is None or not seat.pk == last.post.seat_id == fight.last_mover:
            raise Refusal(f"The last move was not made by {seat}.")
        if fight.thread.rulings.filter(at__gte=last.at).exists():
            raise Refusal("There has been a ruling since, so that is for a moderator.")
        fight.takeback = {"entry": last.number, "at_move": fight.last_move, "agreed": []}
        headline = f"{seat} asks to take back #{last.post.number}"
        post = log.append(fight, Slip(headline=headline), by=submission)
        _consent(fight, submission.player)
    notifications.offered(fight, post, headline, TAKE_BACK)
    return post


def answer_take_back(submission: Submission, *, allow: bool) -> Post:
    with lifecycle.under_way(submission) as (fight, seat):
        if not is_asked_to_consent(fight, fight.seats.filter(player=submission.player)):
            raise Refusal("Nobody is asking you to take a move back.")
        headline = f"{seat} {'allows' if allow else 'does not allow'} the take-back"
        asker = fight.seats.filter(pk=fight.last_mover or 0)
        post = log.append(fight, Slip(headline=headline), by=submission, affects=asker)
        if allow:
            _consent(fight, submission.player)
        else:
            fight.takeback = None
        return post


def is_asked_to_consent(fight: Fight, own: Iterable[Seat]) -> bool:
    """Whether one of these seats must answer a take-back. Fighters who are out are not asked."""
    asked = {seat.name for seat in own if fight.awaits_consent_of(seat.player_id)}
    return bool(asked and asked & games.of(fight).rules.still_in(fight))


def _consent(fight: Fight, player: User) -> None:
    """Note one player's consent, and undo once all have given it."""
    assert fight.takeback
    fight.takeback["agreed"].append(player.pk)
    still_in = games.of(fight).rules.still_in(fight)
    asked = (seat for seat in games.of(fight).rules.seats(fight) if seat.name in still_in)
    if not any(fight.awaits_consent_of(s.player_id) and s.player.is_active for s in asked):
        entry, fight.takeback = fight.entries.get(number=fight.takeback["entry"]), None
        undo.undo_from(fight, entry)
