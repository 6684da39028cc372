"""Reviewing a ruling: upholding it, or overturning it and reverting its changes."""

from collections.abc import Iterator
from contextlib import contextmanager

import board.moderation.thread_snapshots  # noqa: F401 (registers its snapshots)
from accounts.models import User
from board import roles
from board.fights import log, undo
from board.models import Fight, Post, Punishment, Ruling, Thread
from board.moderation import batches, rulings, snapshots
from board.moderation.record_changes import changes_of, recorded, roots_of
from board.moderation.snapshots import Change, Overturn, Root
from board.referee import NotAllowed, Refusal
from board.threads import posting

IN_WORDS_ONLY = "It is overturned in words only: nothing is put back."


class CannotGoBack(Refusal):
    """Later play prevents reverting the ruling. It can still be overturned in words only."""


def why_no_overturn(moderator: User, ruling: Ruling) -> str | None:
    if ruling.is_overturned:
        return "That ruling has already been overturned."
    if moderator.is_governor:
        return None
    if ruling.moderator != moderator or ruling.role != Ruling.Role.OFFICER:
        return "An officer can take back only a ruling of their own."
    later = Ruling.objects.filter(subject=ruling.subject, pk__gt=ruling.pk)
    if later.filter(role=Ruling.Role.GOVERNOR).exists():
        return rulings.GOVERNOR_HAS_RULED
    return None


def uphold(*, moderator: User, ruling: Ruling, reason: str) -> None:
    with _reviewing(moderator, ruling, Ruling.Outcome.STANDS, reason):
        pass


def overturn(*, moderator: User, ruling: Ruling, reason: str, in_words_only: bool = False) -> None:
    with _reviewing(moderator, ruling, Ruling.Outcome.OVERTURNED, reason) as review:
        try:
            ruling = Ruling.objects.get(pk=ruling.pk)
            notes = [IN_WORDS_ONLY] if in_words_only else _put_back(ruling, review)
        except Refusal as refusal:
            raise CannotGoBack(f"{refusal} Or overturn this in words only.") from refusal
        review.notes = "\n".join(filter(None, [review.notes, *notes]))
        review.save(update_fields=["notes"])


def facts(ruling: Ruling) -> dict[str, object]:
    return snapshots.facts(_roots(ruling))


@contextmanager
def _reviewing(
    moderator: User, ruling: Ruling, outcome: Ruling.Outcome, reason: str
) -> Iterator[Ruling]:
    roots = _roots(ruling) if outcome == Ruling.Outcome.OVERTURNED else []
    with recorded():
        thread = posting.lock(ruling.thread_id) if ruling.thread_id else None
        with recorded(*roots, ruling):
            ruling.refresh_from_db()
            roles.check_moderator(moderator)
            if why_not := why_no_overturn(moderator, ruling):
                raise NotAllowed(why_not)
            appeals, parties = ruling.appeals.filter(is_open=True), list(ruling.parties.all())
            opening = "On appeal, this" if appeals.update(is_open=False) else "This"
            verdict = "stands" if outcome == Ruling.Outcome.STANDS else "is overturned"
            review = Ruling(
                moderator=moderator,
                summary=f"{opening} {verdict}: {ruling}",
                reason=reason,
                own_fight=thread is not None and moderator in parties,
                thread=thread,
                forum_id=ruling.forum_id,
                subject=ruling.subject,
                reviews=ruling,
            )
            rulings.publish(review, parties)
            if ruling.moderator not in parties:
                rulings.notify_parties(review, [ruling.moderator])
            rulings.set_status(ruling, outcome=outcome, is_appealed=False)
            yield review


def _roots(ruling: Ruling) -> list[Root]:
    """Return the rows to lock, including those named by a ruling that stored no roots."""
    if batches.are_used_by(ruling):
        reviewed = [root for root in roots_of(ruling) if not root.aspect]
        return _batched_roots(ruling)[: batches.AT_ONCE] + reviewed
    kept, pk = ruling.reversal, ruling.thread_id
    rows = {
        "undo": Fight(pk=pk),
        "move": Fight(pk=pk),
        "thread": Thread(pk=pk),
        "post": Post(pk=kept.get("post")),
        "punishment": Punishment(pk=kept.get("punishment")),
    }
    return roots_of(ruling) + [Root.of(row) for key, row in rows.items() if key in kept]


def _batched_roots(ruling: Ruling) -> list[Root]:
    return [root for root in roots_of(ruling) if root.aspect]  # the reviewed ruling has no aspect


def _put_back(ruling: Ruling, review: Ruling) -> list[str]:
    """Revert the ruling's changes, and return notes on any that could not be reverted."""
    if not ruling.reversal:
        return ["This ruling kept no record of what it changed. Put that right with a new one."]
    changes = _changes(ruling)
    if later := _later_ruling_on(ruling, changes):
        if all(change.snapshot.is_back(change) for change in changes):
            return ["A later ruling has already put this back."]
        raise Refusal(f"A later ruling changed the same thing: “{later}”. Overturn that one first.")
    if not batches.are_used_by(ruling):
        notes = _revert(ruling, changes)
        _undo_named_move(ruling)
        return notes
    notes = _revert(ruling, [change for change in changes if not change.snapshot.aspect])
    batches.carry_out(review, _batched_roots(ruling), "revert")
    return notes


@batches.register("revert")
def _revert_one(review: Ruling, root: Root) -> list[str]:
    assert review.reviews
    changes = [it for it in changes_of(review.reviews) if it.snapshot.aspect and it.pk == root.pk]
    return _revert(review.reviews, changes[-1:])


def _revert(ruling: Ruling, changes: list[Change]) -> list[str]:
    return snapshots.put_back(changes, Overturn(ruling.at))


def _later_ruling_on(ruling: Ruling, changes: list[Change]) -> Ruling | None:
    """Return a later ruling that changed the same rows and has not been overturned."""
    later = Ruling.objects.filter(subject=ruling.subject, pk__gt=ruling.pk)
    standing = later.exclude(outcome=Ruling.Outcome.OVERTURNED).exclude(reviews__gte=ruling.pk)
    rows = {(change.code, change.pk) for change in changes}
    for other in standing:
        if any((change.code, change.pk) in rows for change in _changes(other)):
            return other
    return None


def _changes(ruling: Ruling) -> list[Change]:
    """Return the stored changes, converting a ruling that was stored before snapshots."""
    if changes := changes_of(ruling):
        return changes
    match ruling.reversal:
        case {"thread": field, "was": was}:
            left = getattr(ruling.thread, field) if field == "forum_id" else not was
            return [Change("thread", ruling.thread_id or 0, {field: was}, {field: left})]
        case {"post": pk}:
            return [Change("post", pk, {"hidden": False}, {"hidden": True})]
        case {"punishment": pk}:
            return [Change("punishment", pk, None, {})]
    return []


def _undo_named_move(ruling: Ruling) -> None:
    """Undo a turn that the ruling let stand, or return to the move in a pre-snapshot ruling."""
    if ruling.reversal.keys() & {"undo", "move"}:
        with log.changing(Fight, ruling.thread_id or 0) as fight:
            if entry := fight.moves().filter(number=ruling.reversal.get("undo", 0)).first():
                undo.undo_from(fight, entry)
            elif (number := ruling.reversal.get("move", fight.last_move)) != fight.last_move:
                undo.return_to(fight, number)
