from django.db import transaction
from django.urls import reverse

from accounts.models import User
from board.models import Case, Notification
from board.moderation import cases, fight_rulings, overturning, post_rulings, rulings
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal
from board.threads import posting


@transaction.atomic
def settle_report(*, moderator: User, case: Case, hide: bool, reason: str) -> None:
    """A dismissed report leaves no public trace, so nobody learns that it was made."""
    close_report(moderator, case, has_acted=hide)
    if hide and case.post and not case.post.hidden:
        post_rulings.set_hidden(moderator=moderator, post=case.post, hidden=True, reason=reason)


def close_report(moderator: User, case: Case, *, has_acted: bool = True) -> None:
    if case.post:
        rulings.check_may_rule(moderator, rulings.parties_to(case.post.thread), case.post.author)
    else:
        rulings.check_may_rule(moderator, list(case.concerns.all()), case.accused)
    cases.close(case)
    outcome = "has acted on it" if has_acted else "has closed it with no ruling"
    what = f"post {case.post.number} in “{case.post.thread}”" if case.post else f"a {case.place}"
    words = f"A moderator has read your report about {what}, and {outcome}"
    link = case.post or reverse("rulings")
    notify({case.player} - {moderator}, Notification.Kind.NEWS, words, link)


@transaction.atomic
def settle_dispute(*, moderator: User, case: Case, uphold: bool, reason: str) -> None:
    assert case.post
    thread, number = posting.lock(case.post.thread_id), case.post.entry.number
    cases.close(case)
    if uphold:
        fight_rulings.undo_turn(
            moderator=moderator, fight=thread.fight, number=number, reason=reason
        )
    else:
        summary, reversal = f"Turn #{case.post.number} stands", {"undo": number}
        rulings.issue_in(
            thread, moderator, summary, reason, since=case.opened_at, reversal=reversal
        )


@transaction.atomic
def settle_appeal(
    *, moderator: User, case: Case, overturn: bool, reason: str, in_words_only: bool = False
) -> None:
    """Settle this appeal, and every other open appeal against the same ruling."""
    if not moderator.is_governor:
        raise NotAllowed("An appeal is for the governor.")
    if not Case.objects.filter(pk=case.pk, is_open=True).exists():
        raise Refusal(cases.SETTLED)
    assert case.appealed
    if overturn:
        overturning.overturn(
            moderator=moderator, ruling=case.appealed, reason=reason, in_words_only=in_words_only
        )
    else:
        overturning.uphold(moderator=moderator, ruling=case.appealed, reason=reason)
