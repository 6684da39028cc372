from board.models import Case, Post, Ruling
from board.referee import Refusal
from board.services import cases, rulings, undo
from board.services.log import Submission
from gank.services.narrating import narrated


def settle(submission: Submission, *, dispute: Case, uphold: bool, reason: str) -> Post:
    """The narrator's ruling. Upholding undoes the turn and all after it."""
    with narrated(submission) as encounter:
        if dispute.post is None or dispute.post.thread_id != encounter.pk:
            raise Refusal("That dispute is not about this encounter.")
        parties = rulings.parties_to(encounter.thread)
        if encounter.thread.rulings.filter(at__gt=dispute.opened_at).exclude(role="Narrator"):
            raise Refusal("A moderator has stepped in, so this dispute is theirs to settle.")
        cases.close(dispute)
        fate = "is undone" if uphold else "stands"
        ruling = Ruling(
            moderator=submission.player,
            role="Narrator",
            summary=f"Turn № {dispute.post.number} {fate}",
            reason=f"{reason}\n{submission.text}".strip(),
            own_fight=any(
                s.character_id and s.player == submission.player for s in encounter.joined
            ),
            thread=encounter.thread,
            subject=rulings.subject_of(encounter.thread),
        )
        rulings.publish(ruling, parties)
        if uphold:
            undo.undo_from(encounter, dispute.post.entry)
        assert ruling.post
        return ruling.post
