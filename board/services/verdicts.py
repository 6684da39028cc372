"""How a moderator settles a report, a dispute or an appeal."""

from django.db import transaction

from accounts.models import User
from board import games
from board.models import Case, Punishment, Ruling
from board.referee import NotAllowed
from board.services import cases, housekeeping, log, overruling, posts, punishments, rulings, undo


@transaction.atomic
def settle_report(*, moderator: User, case: Case, hide: bool, reason: str) -> None:
    """A dismissed report leaves no public trace, so nobody learns that it was made."""
    assert case.post
    rulings.check_may_rule(moderator, rulings.parties_to(case.post.thread), case.post.author)
    cases.close(case)
    if hide:
        housekeeping.set_hidden(moderator=moderator, post=case.post, hidden=True, reason=reason)


@transaction.atomic
def settle_dispute(*, moderator: User, case: Case, uphold: bool, reason: str) -> None:
    assert case.post
    thread, number = posts.lock(case.post.thread_id), case.post.entry.number
    cases.close(case)
    if uphold:
        overruling.undo_turn(moderator=moderator, match=thread.match, number=number, reason=reason)
    else:
        rulings.issue(
            moderator=moderator,
            summary=f"Turn № {case.post.number} stands",
            reason=reason,
            about=thread,
            thread=thread,
            since=case.opened_at,
            reversal={"undo": number},
        )


@transaction.atomic
def settle_appeal(*, moderator: User, case: Case, overturn: bool, reason: str) -> None:
    if not moderator.is_governor:
        raise NotAllowed("An appeal is for the governor.")
    appealed = case.appealed
    assert appealed
    thread = posts.lock(appealed.thread_id) if appealed.thread_id else None
    parties = list(appealed.parties.all())
    ruling = Ruling(
        moderator=moderator,
        role=moderator.role,
        summary=f"On appeal, this {'is overturned' if overturn else 'stands'}: {appealed}",
        reason=reason,
        own_fight=thread is not None and moderator in parties,
        thread=thread,
        subject=appealed.subject,
    )
    rulings.publish(ruling, parties)
    cases.close(case)
    appealed.appeals.update(is_open=False)
    if overturn:
        _reverse(appealed)


def _reverse(ruling: Ruling) -> None:
    """Rulings with no reversal of their own are put right with the ordinary tools."""
    pk = ruling.thread_id or 0
    match ruling.reversal:
        case {"move": number}:
            with log.locked(games.model_of(pk), pk) as fight:
                if number != fight.last_move:
                    undo.return_to(fight, number)
        case {"undo": number}:
            with log.locked(games.model_of(pk), pk) as fight:
                if entry := fight.moves().filter(number=number).first():
                    undo.undo_from(fight, entry)
        case {"thread": field, "was": value}:
            later = Ruling.objects.filter(subject=ruling.subject, pk__gt=ruling.pk)
            if not later.filter(reversal__has_key="thread").exists():  # one that was not appealed
                housekeeping.put(posts.lock(pk), field, value)
        case {"post": post_id}:
            housekeeping.mark_hidden(posts.lock(pk), post_id, hidden=False)
        case {"punishment": punishment_id}:
            for punishment in Punishment.objects.filter(pk=punishment_id, is_over=False):
                punishments.end(punishment)
