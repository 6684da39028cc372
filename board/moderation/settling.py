"""How a moderator settles a report, a dispute or an appeal."""

from django.db import transaction

from accounts.models import User
from board.fights import log, undo
from board.models import Case, Match, Punishment, Ruling
from board.moderation import cases, on_fights, on_players, on_posts, on_threads, rulings
from board.referee import NotAllowed
from board.threads import posting


@transaction.atomic
def settle_report(*, moderator: User, case: Case, hide: bool, reason: str) -> None:
    """A dismissed report leaves no public trace, so nobody learns that it was made."""
    assert case.post
    rulings.check_may_rule(moderator, rulings.parties_to(case.post.thread), case.post.author)
    cases.close(case)
    if hide:
        on_posts.set_hidden(moderator=moderator, post=case.post, hidden=True, reason=reason)


@transaction.atomic
def settle_dispute(*, moderator: User, case: Case, uphold: bool, reason: str) -> None:
    assert case.post
    thread, number = posting.lock(case.post.thread_id), case.post.entry.number
    cases.close(case)
    if uphold:
        on_fights.undo_turn(moderator=moderator, match=thread.match, number=number, reason=reason)
    else:
        summary, reversal = f"Turn № {case.post.number} stands", {"undo": number}
        rulings.issue_in(
            thread, moderator, summary, reason, since=case.opened_at, reversal=reversal
        )


@transaction.atomic
def settle_appeal(*, moderator: User, case: Case, overturn: bool, reason: str) -> None:
    if not moderator.is_governor:
        raise NotAllowed("An appeal is for the governor.")
    appealed = case.appealed
    assert appealed
    thread = posting.lock(appealed.thread_id) if appealed.thread_id else None
    parties = list(appealed.parties.all())
    ruling = Ruling(
        moderator=moderator,
        role=Ruling.Role.GOVERNOR,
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
            with log.changing(Match, pk) as fight:
                if number != fight.last_move:
                    undo.return_to(fight, number)
        case {"undo": number}:
            with log.changing(Match, pk) as fight:
                if entry := fight.moves().filter(number=number).first():
                    undo.undo_from(fight, entry)
        case {"thread": field, "was": value}:
            later = Ruling.objects.filter(subject=ruling.subject, pk__gt=ruling.pk)
            if not later.filter(reversal__has_key="thread").exists():  # one that was not appealed
                on_threads.set_field(posting.lock(pk), field, value)
        case {"post": post_id}:
            on_posts.mark_hidden(posting.lock(pk), post_id, hidden=False)
        case {"punishment": punishment_id}:
            for punishment in Punishment.objects.filter(pk=punishment_id, is_over=False):
                on_players.end_punishment(punishment)
