"""How a moderator settles a report, a dispute or an appeal."""

from django.db import transaction

from accounts.models import User
from board import games
from board.models import Case, Match, Punishment, Ruling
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
    match = Match.objects.get(pk=case.post.thread_id)
    if uphold:
        number = case.post.entry.number
        overruling.undo_turn(moderator=moderator, match=match, number=number, reason=reason)
    else:
        thread, summary = posts.lock(match.pk), f"Turn № {case.post.number} stands"
        rulings.issue(
            moderator=moderator,
            summary=summary,
            reason=reason,
            about=thread,
            thread=thread,
            since=case.opened_at,
        )
    cases.close(case)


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
    match ruling.reversal:
        case {"move": number}:
            game = games.get(Match.objects.get(pk=ruling.thread_id).game)
            with log.locked(game.model, ruling.thread_id or 0) as fight:
                if number != fight.last_move:
                    undo.return_to(fight, number)
        case {"post": post_id}:
            housekeeping.mark_hidden(posts.lock(ruling.thread_id or 0), post_id, hidden=False)
        case {"punishment": pk}:
            for punishment in Punishment.objects.filter(pk=pk, is_over=False):
                punishments.end(punishment)
