"""What every service of a campaign shares: its lock, the referee's word, and its news."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from accounts.models import User
from board import access, personas, stored_tasks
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
    """The running of the table, which the chronicle leaves out."""

    is_aside: bool = True


@contextmanager
def narrated(
    player: User, campaign: Campaign, *, even_when_ended: bool = False
) -> Iterator[Campaign]:
    """The campaign as it is now, and saved afterwards."""
    with locked(campaign) as current:
        if not (even_when_ended and current.is_narrated_by(player)):
            access.check_narrator(player, current)
        yield current


def enter(submission: Submission) -> Thread:
    """Inside a transaction: the locked thread, if its sender may post there."""
    thread = posting.lock(submission.fight_id)
    access.check_may_post_in(submission.player, thread)
    access.check_may_post(submission.player, submission.text)
    stored_tasks.expire(forum_id=thread.forum_id)
    return thread


def say(
    thread: Thread, slip: Slip, by: Submission | None = None, persona: str = personas.NARRATOR
) -> Post:
    """The caller holds the thread's lock. With no `by`, the referee is speaking."""
    if by is None:
        return posting.add_post(
            thread, kind=Post.Kind.REFEREE, author=None, text="", slip=asdict(slip)
        )
    return posting.add_post(
        thread,
        kind=Post.Kind.TURN,
        author=by.player,
        text=by.text,
        persona=persona,
        slip=asdict(slip),
    )


def strike(thread: Thread, post: Post) -> None:
    """The caller holds the thread's lock. It stays on show, struck through."""
    posting.raise_version(thread)
    Post.objects.filter(pk=post.pk).update(undone=True, version=thread.version)


def note(campaign: Campaign, headline: str) -> Post:
    """A line in the table's out-of-character thread."""
    assert campaign.talk_id
    return say(posting.lock(campaign.talk_id), Slip(headline=headline))


def tell_members(campaign: Campaign, words: str, link: Link, *, but: User | None) -> None:
    others = (each for each in members.players(campaign) if each != but)
    notify(others, Notification.Kind.NEWS, f"{words}, in “{campaign}”", link)


def tell_narrators(campaign: Campaign, words: str, link: Link, *, but: User | None) -> None:
    others = (each for each in members.players(campaign, narrators=True) if each != but)
    notify(others, Notification.Kind.NEWS, f"{words}, in “{campaign}”", link)
