"""A narrator's rulings. Like an officer's, they are public and can be appealed."""

from datetime import datetime

from board.models import Case, Entry, Post, Ruling
from board.referee import Refusal
from board.services import cases, rulings, undo
from board.services.log import Submission
from gank.models import Encounter
from gank.services.narrating import narrated


def settle(submission: Submission, *, dispute: Case, uphold: bool, reason: str) -> Post:
    """Upholding undoes the turn and all after it."""
    with narrated(submission) as encounter:
        if dispute.post is None or dispute.post.thread_id != encounter.pk:
            raise Refusal("That dispute is not about this encounter.")
        turn = encounter.last_turn_up_to(dispute.post.entry.number) if uphold else None
        _check_no_moderator_since(encounter, turn.at if turn else dispute.opened_at)
        cases.close(dispute)
        return _rule(encounter, submission, dispute.post.entry, reason, stands=not uphold)


def undo_last_turn(submission: Submission, *, reason: str) -> Post:
    with narrated(submission) as encounter:
        turn = encounter.moves().filter(player__isnull=False).last()
        if turn is None:
            raise Refusal("Nobody has moved yet.")
        _check_no_moderator_since(encounter, turn.at)
        return _rule(encounter, submission, turn, reason, stands=False)


def _check_no_moderator_since(encounter: Encounter, since: datetime) -> None:
    if encounter.thread.rulings.filter(at__gt=since).exclude(role="Narrator"):
        raise Refusal("A moderator has stepped in, so this is theirs to settle.")


def _rule(
    encounter: Encounter, submission: Submission, turn: Entry, reason: str, *, stands: bool
) -> Post:
    ruling = Ruling(
        moderator=submission.player,
        role="Narrator",
        summary=f"Turn № {turn.post.number} {'stands' if stands else 'is undone'}",
        reason=f"{reason}\n{submission.text}".strip(),
        own_fight=any(s.character_id and s.player == submission.player for s in encounter.joined),
        thread=encounter.thread,
        subject=rulings.subject_of(encounter.thread),
        reversal={"undo": turn.number} if stands else {"move": encounter.last_move},
    )
    rulings.publish(ruling, rulings.parties_to(encounter.thread))
    if not stands:
        undo.undo_from(encounter, turn)
    assert ruling.post
    return ruling.post
