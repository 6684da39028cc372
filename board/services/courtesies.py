"""What the players of either game can do for each other."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from accounts.models import User
from board import games
from board.models import Entry, Match, Post, Seat
from board.notices import events
from board.referee import Refusal, Slip
from board.services import log, overruling, posts, prompts, undo
from board.services.log import Submission
from board.time import now

GIFT_HOURS = 24
FURTHEST_DEADLINE = timedelta(days=14)


def give_time(submission: Submission) -> Post:
    with _running(submission) as match:
        giver = submission.seat_among(match.seats.filter(accepted=True))
        waited_on = opponent_on_the_clock(match, giver, match.seats.filter(accepted=True))
        if waited_on is None or match.deadline is None:
            raise Refusal("Time can be given only to an opponent whose clock is running.")
        if match.deadline - now() > FURTHEST_DEADLINE:
            raise Refusal(f"The deadline is already over {FURTHEST_DEADLINE.days} days away.")
        slip = Slip(headline=f"{giver} gives {waited_on} another {GIFT_HOURS} hours")
        post = log.append(match, slip, by=submission, affects=[waited_on])
        overruling.add_time(match, GIFT_HOURS)
        return post


def opponent_on_the_clock(match: Match, giver: Seat, seats: Iterable[Seat]) -> Seat | None:
    """Nobody, for a fighter who is out: they could only hold the others up."""
    if match.deadline is None or giver.name not in games.get(match.game).still_in(match):
        return None
    return next((each for each in seats if each.prompt and each.side != giver.side), None)


def ask_to_take_back(submission: Submission) -> Post:
    """The request stands until the next move."""
    with _running(submission) as match:
        seat = submission.seat_among(match.seats.all())
        last: Entry | None = match.moves().filter(player__is_active=True).last()
        if last is None or not seat.pk == last.post.seat_id == match.last_mover:
            raise Refusal(f"The last move was not made by {seat}.")
        if match.thread.rulings.filter(at__gte=last.at).exists():
            raise Refusal("There has been a ruling since, so that is for a moderator.")
        match.takeback = {"entry": last.number, "at_move": match.last_move, "agreed": []}
        headline = f"{seat} asks to take back № {last.post.number}"
        post = log.append(match, Slip(headline=headline), by=submission)
        _consent(match, submission.player)
        events.offered(match, post, headline, prompts.TAKE_BACK)
        return post


def answer_take_back(submission: Submission, *, allow: bool) -> Post:
    with _running(submission) as match:
        seat = submission.seat_among(match.seats.filter(accepted=True))
        if not is_asked_to_consent(match, match.seats.filter(player=submission.player)):
            raise Refusal("Nobody is asking you to take a move back.")
        headline = f"{seat} {'allows' if allow else 'does not allow'} the take-back"
        asker = match.seats.filter(pk=match.last_mover or 0)
        post = log.append(match, Slip(headline=headline), by=submission, affects=asker)
        if allow:
            _consent(match, submission.player)
        else:
            match.takeback = None
            match.save()
            prompts.update(match)
        return post


def refuse_draw(submission: Submission) -> Post:
    """One refusal ends the offer for everyone."""
    with _running(submission) as match:
        seat = submission.seat_among(match.seats.filter(accepted=True))
        if not match.prompts.filter(player=submission.player, code=prompts.DRAW).exists():
            raise Refusal("No offer is waiting for your answer.")
        offering = list(match.seats.filter(offers_draw=True))
        slip = Slip(headline=f"{seat} refuses the offer, and fights on")
        post = log.append(match, slip, by=submission, affects=offering)
        log.clear_draw_offers(offering)
        match.save()
        prompts.update(match)
        return post


def is_asked_to_consent(match: Match, own: Iterable[Seat]) -> bool:
    """Those who are out have no say: they could only hold the others up."""
    asked = {seat.name for seat in own if match.awaits_consent_of(seat.player_id)}
    return bool(asked and asked & games.get(match.game).still_in(match))


def _consent(match: Match, player: User) -> None:
    """Note one player's consent, and undo once all have given it."""
    assert match.takeback
    match.takeback["agreed"].append(player.pk)
    still_in = games.get(match.game).still_in(match)
    seated = User.objects.filter(
        seats__match=match, seats__accepted=True, seats__name__in=still_in, is_active=True
    )
    if seated.exclude(pk__in=match.takeback["agreed"]).exists():
        match.save()
        prompts.update(match)
    else:
        entry, match.takeback = match.entries.get(number=match.takeback["entry"]), None
        undo.undo_from(match, entry)


def rematch(submission: Submission) -> Post:
    with log.locked(games.model_of(submission.match_id), submission.match_id) as match:
        if reason := why_no_rematch(match):
            raise Refusal(reason)
        post = games.get(match.game).rematch(match, submission)
        match.rematch_id = post.thread_id
        match.save()
        posts.touch(match.thread)
        return post


def why_no_rematch(match: Match) -> str | None:
    if match.rematch and match.rematch.is_open:
        return "There is one already. The link to it is beside the sheets."
    return games.get(match.game).why_no_rematch(match)


def enemy_sides(seat: Seat, others: Iterable[Seat]) -> list[int]:
    """Each enemy's side in a rematch, where the side of whoever asks for it is 1."""
    sides = [each.side for each in others if each.side != seat.side]
    return [2 + list(dict.fromkeys(sides)).index(side) for side in sides]


@contextmanager
def _running(submission: Submission) -> Iterator[Match]:
    with log.playing(games.model_of(submission.match_id), submission) as match:
        if match.status != Match.Status.RUNNING:
            raise Refusal("That can be done only while the fight is under way.")
        yield match
