"""A narrator's rulings. Like an officer's, they are public and can be appealed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import Q

from board.fights import lifecycle, undo
from board.fights.choice import Submission
from board.models import Case, Entry, Fight, Post, Ruling
from board.moderation import cases, rulings
from board.moderation.record_changes import recorded
from board.records import Json
from board.referee import Refusal
from gank.encounters import rewards
from gank.encounters.narrating import gifts, narrated
from gank.encounters.progress import moderator_ruled_since
from gank.models import Alteration, Encounter, Feat, Swag

STEPPED_IN = "A moderator has stepped in, so this is theirs to settle."


@contextmanager
def _ruling(submission: Submission) -> Iterator[Encounter]:
    fight = Fight(pk=submission.fight_id)
    with recorded(fight), narrated(submission, even_when_over=True) as encounter:
        yield encounter


def settle(submission: Submission, *, dispute: Case, uphold: bool, reason: str) -> Post:
    """Upholding undoes the turn and all after it."""
    with _ruling(submission) as encounter:
        if dispute.post is None or dispute.post.thread_id != encounter.pk:
            raise Refusal("That dispute is not about this encounter.")
        turn = encounter.last_turn_up_to(dispute.post.entry.number) if uphold else None
        _check_no_moderator_since(encounter, turn.at if turn else dispute.opened_at)
        if uphold and (why_not := why_no_undo(encounter, dispute.post.entry)):
            raise Refusal(why_not)
        cases.close(dispute)
        return _rule_on_turn(encounter, submission, dispute.post.entry, reason, stands=not uphold)


def last_to_undo(encounter: Encounter) -> Entry | None:
    """Return the latest gift or turn. An automatic move counts as part of the turn before it."""
    is_a_turn = Q(player__isnull=False) | Q(move__type="timeout")
    turn = encounter.moves().filter(is_a_turn).select_related("post").last()
    number = max(gifts(encounter), default=0)
    if number > (turn.post.number if turn else 0):
        return encounter.entries.get(post__number=number)
    return turn


def why_no_undo(encounter: Encounter, entry: Entry) -> str | None:
    if moderator_ruled_since(encounter, entry.at):
        return STEPPED_IN
    if entry.move is None or encounter.is_open:
        return None
    is_written = encounter.alterations.exclude(status=Alteration.Status.UNWRITTEN).exists()
    if is_written or encounter.feats.filter(kind=Feat.Kind.VICTORY, status=Feat.Status.PLACED):
        return "A point has been placed or an alteration written since, so this is for a moderator."
    return rewards.why_no_reopening(encounter)


def undo_last_turn(submission: Submission, *, reason: str) -> Post:
    with _ruling(submission) as encounter:
        entry = last_to_undo(encounter)
        if entry is None:
            raise Refusal("Nobody has moved yet.")
        if why_not := why_no_undo(encounter, entry):
            raise Refusal(why_not)
        if entry.move is None:
            return _take_back(encounter, submission, entry.post.number, reason)
        return _rule_on_turn(encounter, submission, entry, reason, stands=False)


def take_back_gift(submission: Submission, *, number: int, reason: str) -> Post:
    """Take back the gift that was given in post `number`."""
    with _ruling(submission) as encounter:
        return _take_back(encounter, submission, number, reason)


def _take_back(encounter: Encounter, submission: Submission, number: int, reason: str) -> Post:
    rewards.lock_sheets(encounter)
    gift = gifts(encounter).get(number)
    if gift is None:
        raise Refusal("That gift has been used, dropped or passed on, so it is out of reach.")
    _check_no_moderator_since(encounter, encounter.entries.get(post__number=number).at)
    post = _rule(encounter, submission, f"The gift in #{number} is taken back", reason, {})
    given_in = encounter.thread.posts.filter(number=number)
    with recorded(*given_in):
        given_in.update(undone=True, version=post.version)
    if isinstance(gift, Swag):
        gift.character.ledger.create(reason=f"{gift} was taken back by {submission.player}")
    gift.delete()
    return post


def _check_no_moderator_since(encounter: Encounter, since: datetime) -> None:
    if moderator_ruled_since(encounter, since):
        raise Refusal(STEPPED_IN)


def _rule_on_turn(
    encounter: Encounter, submission: Submission, turn: Entry, reason: str, *, stands: bool
) -> Post:
    summary = f"Turn #{turn.post.number} {'stands' if stands else 'is undone'}"
    reversal = {"undo": turn.number} if stands else {}
    post = _rule(encounter, submission, summary, reason, reversal)
    if not stands:
        undo.undo_from(encounter, turn)
        _drop_former_members(encounter)
    return post


def _drop_former_members(encounter: Encounter) -> None:
    """Remove players who have left the campaign, whom an undo may have brought back."""
    if encounter.campaign_id:
        for player in dict.fromkeys(each.player for each in encounter.joined):
            if player.pk not in encounter.thread.forum.members_by_id:
                lifecycle.leave(encounter, player, "the table")


def _rule(
    encounter: Encounter, submission: Submission, summary: str, reason: str, reversal: Json
) -> Post:
    ruling = Ruling(
        moderator=submission.player,
        role=Ruling.Role.NARRATOR,
        summary=summary,
        reason=f"{reason}\n{submission.text}".strip(),
        own_fight=any(
            not s.is_the_narrators and s.player == submission.player for s in encounter.joined
        ),
        thread=encounter.thread,
        subject=rulings.subject_of(encounter.thread),
        reversal=reversal,
    )
    rulings.publish(ruling, rulings.parties_to(encounter.thread))
    assert ruling.post
    return ruling.post
