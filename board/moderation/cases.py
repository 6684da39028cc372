"""Reports, disputes and appeals."""

from django.db import transaction
from django.db.models import Model
from django.urls import reverse

from accounts.models import User, moderators
from board import access, permissions, stored_tasks
from board.fights import tasks
from board.locks import advisory_lock
from board.models import Case, Notification, Post, Ruling, Thread
from board.moderation import rulings
from board.moderation.redaction import sources
from board.notifications.notify import notify
from board.permissions import may_dispute, why_no_appeal
from board.referee import NotAllowed, Refusal
from board.threads import posting

MOST_OPEN = 10
SETTLED = "That has already been settled."


@transaction.atomic
def report(*, player: User, post: Post, text: str) -> None:
    """Report a post. Since posts can be edited, a settled report does not prevent another."""
    _notify_moderators(_open(Case.Kind.REPORT, player, text, post=post, is_open=True))


@transaction.atomic
def report_page(*, player: User, page: Model, text: str) -> None:
    """Report the text or pictures of a thread, a player, a sheet, a region or a ruling."""
    place = sources.place_of(page)
    about = {"place": page._meta.model_name, "place_id": page.pk, "accused": place.owner(page)}
    case = _open(Case.Kind.REPORT, player, text, is_open=True, **about)
    Case.objects.filter(pk=case.pk).update(place_name=str(page))
    case.concerns.set(place.concerns(page))
    _notify_moderators(case)


@transaction.atomic
def dispute(*, player: User, post: Post, text: str) -> Post:
    thread = posting.lock(post.thread_id)
    if not may_dispute(player, post):
        raise NotAllowed("Only a player in the fight can dispute a move, and only one that stands.")
    _notify_moderators(_open(Case.Kind.DISPUTE, player, text, post=post))
    link = f"[url={post.get_absolute_url()}]#{post.number}[/url]"
    complaint = _post_complaint(thread, player, f"I dispute {link}.", text)
    notify_of_dispute(post, complaint)
    tasks.update_in(thread.pk)
    return complaint


@transaction.atomic
def appeal(*, player: User, ruling: Ruling, text: str) -> None:
    """Appeal a ruling. Only the governor can read the text. The ruling is marked as appealed."""
    if reason := why_no_appeal(player, ruling):
        raise NotAllowed(reason)
    rulings.set_status(ruling, is_appealed=True)  # locks the thread before any player's row
    _notify_moderators(_open(Case.Kind.APPEAL, player, text, appealed=ruling))
    if not ruling.moderator.is_governor:
        words = f"Your ruling is appealed: {ruling}"
        notify([ruling.moderator], Notification.Kind.RULING, words, ruling)


def close(case: Case) -> None:
    """Close the case, or raise a Refusal if somebody else has already closed it."""
    if not Case.objects.filter(pk=case.pk, is_open=True).update(is_open=False):
        raise Refusal(SETTLED)
    stored_tasks.expire()
    if case.kind == Case.Kind.DISPUTE and case.post:
        tasks.update_in(case.post.thread_id)


def _open(kind: Case.Kind, player: User, text: str, **about: object) -> Case:
    advisory_lock(f"cases of {player.pk}")
    if player.cases.filter(is_open=True).count() >= MOST_OPEN:
        raise Refusal(f"At most {MOST_OPEN} of your reports, disputes and appeals can be open.")
    case, is_new = player.cases.get_or_create(kind=kind, **about, defaults={"text": text})
    if not is_new:
        raise Refusal(f"You have already made this {kind}.")
    stored_tasks.expire()
    return case


def _post_complaint(thread: Thread, player: User, opening: str, text: str) -> Post:
    """Post the dispute, without the player's text if they are muted or the thread is locked."""
    try:
        permissions.check_unlocked(thread)
        permissions.check_may_post(player, text)
    except Refusal:
        text = ""
    text = f"[b]{opening}[/b] {text}".strip()
    return posting.add_post(thread, kind=Post.Kind.TALK, author=player, text=text)


def notify_of_dispute(turn: Post, complaint: Post) -> None:
    """Notify the fighters and the thread's author, who may be a narrator with no seat."""
    thread, by = turn.thread, complaint.author
    concerned = (thread.author, *User.objects.filter(seats__fight=thread.pk, seats__accepted=True))
    words = f"{by} disputes #{turn.number}, in “{thread}”"
    others = (each for each in concerned if each != by)
    notify(others, Notification.Kind.RULING, words, complaint, sender=by)


def _notify_moderators(case: Case) -> None:
    """Notify the moderators who may settle the case, without naming who opened it."""
    judges = (
        m for m in moderators().exclude(pk=case.player_id) if access.cases_for(m).contains(case)
    )
    about = f"“{case.post.thread}”" if case.post else case.appealed or case.reported()
    path = reverse("admin:board_case_change", args=[case.pk])
    words = f"Settle the {case.kind}: {about}"
    notify(judges, Notification.Kind.TURN, words, path, in_public=None)
