"""Reports, disputes and appeals."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from board.models import Case, Post, Ruling, Thread
from board.notices import events
from board.referee import NotAllowed, Refusal
from board.services import posts, prompts

MOST_OPEN = 10


@transaction.atomic
def report(*, player: User, post: Post, text: str) -> None:
    _open(Case.Kind.REPORT, player, text, post=post)


@transaction.atomic
def dispute(*, player: User, post: Post, text: str) -> Post:
    thread = posts.lock(post.thread_id)
    if not may_dispute(player, post):
        raise NotAllowed("Only a player in the fight can dispute a move, and only one that stands.")
    _open(Case.Kind.DISPUTE, player, text, post=post)
    complaint = _say(thread, player, f"I dispute {_link(post)}.", text)
    events.disputed(post, complaint)
    prompts.update_in(thread.pk)
    return complaint


def may_dispute(player: User, post: Post) -> bool:
    has_move = hasattr(post, "entry") and post.entry.move is not None
    return has_move and not post.undone and player.seats.filter(match=post.thread_id).exists()


@transaction.atomic
def appeal(*, player: User, ruling: Ruling, text: str) -> None:
    if reason := why_no_appeal(player, ruling):
        raise NotAllowed(reason)
    thread = posts.lock(ruling.thread_id) if ruling.thread_id else None  # before any player's row
    _open(Case.Kind.APPEAL, player, text, appealed=ruling)
    if thread and ruling.post:
        opening = f"I appeal {_link(ruling.post)} to the governor."
        _say(thread, player, opening, text)


def why_no_appeal(player: User, ruling: Ruling) -> str | None:
    if ruling.is_final:
        return "The governor's word is final."
    if not ruling.parties.filter(pk=player.pk).exists():
        return "Only a player whom a ruling concerns can appeal it."
    if ruling.appeals.filter(player=player).exists():
        return "You have appealed this ruling, and can do so only once."
    return None


def open_disputes(thread_id: int) -> QuerySet[Case]:
    disputes = Case.objects.filter(kind=Case.Kind.DISPUTE, is_open=True, post__thread=thread_id)
    return disputes.select_related("player", "post__entry")


def close(case: Case) -> None:
    """Whoever closes it first has settled it."""
    if not Case.objects.filter(pk=case.pk, is_open=True).update(is_open=False):
        raise Refusal("That has already been settled.")
    if case.kind == Case.Kind.DISPUTE and case.post:
        prompts.update_in(case.post.thread_id)


def _open(kind: Case.Kind, player: User, text: str, **about: Post | Ruling) -> None:
    if player.cases.filter(is_open=True).count() >= MOST_OPEN:
        raise Refusal(f"At most {MOST_OPEN} of your reports, disputes and appeals can be open.")
    case, is_new = player.cases.get_or_create(kind=kind, **about, defaults={"text": text})
    if not is_new:
        raise Refusal(f"You have already made this {kind}.")
    events.brought(case)


def _link(post: Post) -> str:
    return f"[url={post.get_absolute_url()}]№ {post.number}[/url]"


def _say(thread: Thread, player: User, opening: str, text: str) -> Post:
    """When muted or locked out, a player still reaches the moderators, but not the board."""
    try:
        posts.check_unlocked(thread)
        posts.check_may_post(player, text)
    except Refusal:
        text = ""
    text = f"[b]{opening}[/b] {text}".strip()
    return posts.add_post(thread, kind=Post.Kind.TALK, author=player, text=text)
