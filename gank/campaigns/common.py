"""Locking, posting and notifying, shared by a campaign's services."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from accounts.models import User
from board import permissions, personas, stored_tasks
from board.fights.choice import Submission
from board.fights.sheets import locked
from board.models import Notification, Post, Thread
from board.notifications.notify import Link, notify
from board.referee import Slip
from board.threads import members, posting
from gank.models import Campaign


@dataclass(frozen=True, kw_only=True)
class Signpost(Slip):
    link: str
    link_words: str


@dataclass(frozen=True, kw_only=True)
class Aside(Slip):
    """A slip about running the campaign, which the chronicle leaves out."""

    is_aside: bool = True


@contextmanager
def narrated(
    player: User, campaign: Campaign, *, even_when_ended: bool = False
) -> Iterator[Campaign]:
    """Check that the player narrates, yield the locked campaign, and save it afterwards."""
    with locked(campaign) as current:
        if not (even_when_ended and current.is_narrated_by(player)):
            permissions.check_narrator(player, current)
        yield current


def lock_campaign_of(submission: Submission) -> Campaign | None:
    """A campaign is locked before any of its threads."""
    return (
        Campaign.objects.select_for_update(no_key=True).filter(threads=submission.fight_id).first()
    )


def enter(submission: Submission) -> Thread:
    """Lock and return the thread, if the sender may post in it. Call this in a transaction."""
    thread = posting.lock(submission.fight_id)
    permissions.check_may_post_in(submission.player, thread)
    permissions.check_may_post(submission.player, submission.text)
    stored_tasks.expire(forum_id=thread.forum_id)
    return thread


def say(
    thread: Thread, slip: Slip, by: Submission | None = None, persona: str = personas.NARRATOR
) -> Post:
    """Post a slip, as the referee if `by` is None. The caller holds the thread's lock."""
    kind, author, text = (
        (Post.Kind.TURN, by.player, by.text) if by else (Post.Kind.REFEREE, None, "")
    )
    persona = persona if by else ""
    return posting.add_post(
        thread, kind=kind, author=author, text=text, persona=persona, slip=asdict(slip)
    )


def strike(thread: Thread, post: Post) -> None:
    """Mark the post as undone. The caller holds the thread's lock."""
    posting.raise_version(thread)
    Post.objects.filter(pk=post.pk).update(undone=True, version=thread.version)


def note(campaign: Campaign, headline: str) -> Post:
    """Post as the referee in the campaign's out-of-character thread."""
    assert campaign.talk_id
    return say(posting.lock(campaign.talk_id), Slip(headline=headline))


def notify_members(campaign: Campaign, words: str, link: Link, *, but: User | None) -> None:
    others = (each for each in members.players(campaign) if each != but)
    notify(others, Notification.Kind.NEWS, f"{words}, in “{campaign}”", link)


def notify_narrators(campaign: Campaign, words: str) -> None:
    narrators = members.players(campaign, narrators=True)
    notify(narrators, Notification.Kind.NEWS, f"{words}, in “{campaign}”", campaign)


def announce(campaign: Campaign, words: str, *, but: User | None) -> None:
    """Post in the out-of-character thread, and notify the members."""
    notify_members(campaign, words, note(campaign, words), but=but)
