"""Proposing a stunt, and answering one. The clock stops while any waits."""

from dataclasses import replace
from datetime import timedelta

from board.fights import lifecycle, log, notifications
from board.fights.choice import Submission
from board.models import Post
from board.referee import NotAllowed, Refusal, Slip
from board.time import now
from gank.encounters import fighting
from gank.encounters.progress import judges_of, with_stunts
from gank.models import Combatant, Encounter
from gank.rules import engine, legality, moves
from gank.rules.options import as_players_know
from gank.rules.stunts import STUNT, Stunt, as_moves, is_situation


def propose(submission: Submission, stunt: Stunt) -> Post:
    with log.playing(Encounter, submission) as encounter:
        seat, waiting = submission.seat_among(encounter.joined), with_stunts(encounter)
        if stunt.actor != seat.name or encounter.practice:
            raise NotAllowed("You can propose a stunt only for your own fighter, in a real fight.")
        if seat in waiting:
            raise Refusal(f"{seat} already has a stunt that is waiting for an answer.")
        if not submission.text:
            raise Refusal("Say what you try, in the text box.")
        slip = proposal_slip(encounter, stunt)
        left = encounter.deadline and (encounter.deadline - now()).total_seconds()
        seat.stunt = {
            "terms": STUNT.dump(stunt),
            "rotation": encounter.position.rotation,
            "agreed": [],
            "seconds_left": next((it.stunt["seconds_left"] for it in waiting if it.stunt), left),
        }
        seat.save(update_fields=["stunt"])
        encounter.deadline = None
        return log.append(encounter, slip, by=submission)


def proposal_slip(encounter: Encounter, stunt: Stunt) -> Slip:
    """Raise a Refusal if it could not be played now."""
    fight = as_players_know(encounter.position)
    legality.check(fight, moves.Unopposed(by=stunt.actor))
    if stunt.target not in (each.name for each in fight.still_in):
        raise Refusal(f"{stunt.target} is not in the fight.")
    as_moves(fight, stunt)
    return Slip(headline=f"{stunt.actor} proposes a stunt. {stunt}")


def accept(submission: Submission, *, name: str, changed: Stunt | None = None) -> Post:
    """Only a narrator can change it. With no narrator, it is played once all have accepted."""
    with log.playing(Encounter, submission) as encounter:
        seat = _judged(encounter, submission, name)
        assert seat.stunt
        proposed = STUNT.load(seat.stunt["terms"])
        if changed not in (None, proposed) and not encounter.is_narrated_by(submission.player):
            raise NotAllowed("Only a narrator can change a stunt.")
        seat.stunt["agreed"].append(submission.player.pk)
        if not encounter.narrator_id and judges_of(encounter, seat):
            seat.save(update_fields=["stunt"])
            slip = Slip(headline=f"One more player accepts {seat}’s stunt")
            return log.append(encounter, slip, by=submission)
        stunt = replace(changed or proposed, actor=name)
        several, slip = played(encounter, stunt, is_changed=stunt != proposed)
        _clear(encounter, seat)
        post = lifecycle.play(
            encounter, several, by=submission, annotate=lambda it: replace(it, lead=slip.lead)
        )
        notifications.affected(encounter, post, slip.lead.replace("\n", ". "), [seat.player_id])
        return post


def played(
    encounter: Encounter, stunt: Stunt, *, is_changed: bool = False
) -> tuple[fighting.Several, Slip]:
    several = tuple(as_moves(encounter.position, stunt))
    fight, told = encounter.position, []
    for move in several:
        fight, outcome = engine.apply(fight, move)
        if outcome.clash or not (isinstance(move, moves.AnyMoveAction) or is_situation(move)):
            told.append(outcome.lead or outcome.headline)
    changes = f", with changes: {stunt}" if is_changed else ""
    first = f"{stunt.actor}’s stunt is accepted{changes}"
    slip = fighting.preview(encounter, several)[1]
    return several, replace(slip, lead="\n".join([first, *told]))


def decline(submission: Submission, *, name: str) -> Post:
    """It costs no turn."""
    with log.playing(Encounter, submission) as encounter:
        seat = _judged(encounter, submission, name)
        _clear(encounter, seat)
        slip = Slip(headline=f"{seat}’s stunt is declined, and costs no turn")
        return log.append(encounter, slip, by=submission, affects=[seat])


def withdraw(submission: Submission) -> Post:
    with log.playing(Encounter, submission) as encounter:
        seat = submission.seat_among(encounter.joined)
        if seat not in with_stunts(encounter):
            raise Refusal("That stunt has already been answered.")
        _clear(encounter, seat)
        return log.append(encounter, Slip(headline=f"{seat} withdraws the stunt"), by=submission)


def _judged(encounter: Encounter, submission: Submission, name: str) -> Combatant:
    seat = next((each for each in with_stunts(encounter) if each.name == name), None)
    if seat is None or not encounter.is_open:
        raise Refusal("That stunt has already been answered.")
    if submission.player.pk not in judges_of(encounter, seat):
        raise NotAllowed("That stunt is not yours to answer.")
    return seat


def _clear(encounter: Encounter, seat: Combatant) -> None:
    """After the last one, the clock goes on with the time that it had left."""
    assert seat.stunt
    left, seat.stunt = seat.stunt["seconds_left"], None
    seat.save(update_fields=["stunt"])
    if left is not None and not with_stunts(encounter):
        encounter.deadline = now() + timedelta(seconds=left)
