"""Who may read a thing, and who may publish. Nothing else decides either."""

from collections.abc import Collection
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import DateTimeField, Model, Q, QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User
from board.models import Case, Forum, Match, Post, Punishment, Ruling, Seat, Thread
from board.prepared import Blank, Prepared
from board.referee import NotAllowed, Refusal
from board.time import now

Reader = User | AnonymousUser | None
R = TypeVar("R", bound=Model)
# The way from each kind of row to the forum that it is in.
FORUM_OF: dict[type[Model], str] = {
    Forum: "pk",
    Thread: "forum",
    Post: "thread__forum",
    Match: "thread__forum",
    Ruling: "thread__forum",
    Case: "post__thread__forum",
    Seat: "match__thread__forum",
}


# Only talk can be hidden, so a fight and its seats never are.
HIDDEN_WITH: dict[type[Model], str] = {
    Thread: "hidden",
    Post: "thread__hidden",
    Ruling: "thread__hidden",
}


def _is_moderator(reader: Reader) -> bool:
    return isinstance(reader, User) and reader.is_moderator


def closed_forums(reader: Reader) -> Collection[int]:
    """The forums that this reader may not see. Today everyone may read them all."""
    return ()


def readable(reader: Reader, rows: QuerySet[R], through: str = "") -> QuerySet[R]:
    """For a row of another kind, `through` names the field that ties it to a fight."""
    if rows.model in HIDDEN_WITH and not _is_moderator(reader):
        rows = rows.exclude(**{HIDDEN_WITH[rows.model]: True})
    if not (closed := closed_forums(reader)):
        return rows
    ways = (way for model, way in FORUM_OF.items() if issubclass(rows.model, model))
    way = f"{through}__thread__forum" if through else next(ways)
    return rows.exclude(**{f"{way}__in": closed})


def readable_of_any_kind(reader: Reader, model: type[R]) -> QuerySet[R]:
    """Players, sheets and regions are in no forum, and everyone may read them."""
    rows = model._default_manager.all()
    return readable(reader, rows) if issubclass(model, tuple(FORUM_OF)) else rows


def get_or_404(reader: Reader, model: type[R], **lookup: object) -> R:
    """What may not be read looks just like what does not exist."""
    return get_object_or_404(readable(reader, model._default_manager.all()), **lookup)


def may_read(reader: Reader, thread: Thread) -> bool:
    is_hidden = thread.hidden and not _is_moderator(reader)
    return not is_hidden and thread.forum_id not in closed_forums(reader)


def check_may_read(player: User, thread: Thread) -> None:
    if not may_read(player, thread):
        raise NotAllowed("That thread is closed to you.")


def is_public(thread: Thread) -> bool:
    """Streams, embeds and Discord have no one reader, so they carry only what is public."""
    return may_read(None, thread)


def in_force(player: User, *kinds: str) -> list[Punishment]:
    """The player's current punishments. Most players have none, and for them it makes no query."""
    if player.punished_until is None or player.punished_until <= now():
        return []
    current = player.punishments.filter(is_over=False, ends_at__gt=now())
    return list(current.filter(kind__in=kinds) if kinds else current)


def is_suspended(player: User) -> bool:
    return bool(in_force(player, Punishment.Kind.SUSPENSION))


def why_no_fight(player: User) -> str | None:
    if in_force(player, Punishment.Kind.BAN, Punishment.Kind.SUSPENSION):
        return f"{player} is banned from starting fights."
    return None


def check_may_write(player: User, words: object = True) -> None:
    """A move with no words in it is not writing."""
    if not words:
        return
    for punishment in in_force(player, Punishment.Kind.MUTE, Punishment.Kind.SUSPENSION):
        raise NotAllowed(f"{punishment.effect} That ends on {punishment.ends_at:%d %b %Y}.")


def check_not_removed(player: User, values: Collection[object]) -> None:
    """What a moderator took down cannot simply be typed back in."""
    texts = [each for each in values if isinstance(each, str)]
    if texts and player.removals.filter(in_force=True, was__in=texts).exists():
        raise Refusal(
            "A moderator has removed those very words. Change them, or appeal the ruling."
        )


def cases_shown_to(moderator: User) -> QuerySet[Case]:
    """An officer never sees a report in which they have a part, and so not who made it."""
    cases = readable(moderator, Case.objects.all())
    if moderator.is_governor:
        return cases
    has_a_part = (
        Q(post__author=moderator)
        | Q(post__thread__in=moderator.seats.values("match"))
        | Q(pk__in=moderator.reports_against.values("pk"))
    )
    return cases.exclude(Q(kind=Case.Kind.REPORT) & has_a_part)


def cases_for(moderator: User) -> QuerySet[Case]:
    """The open reports, disputes and appeals that this moderator may settle."""
    cases = cases_shown_to(moderator).filter(is_open=True)
    if moderator.is_governor:
        return cases
    is_above = Q(post__author__is_superuser=True) | Q(accused__is_superuser=True)
    governors_word = Ruling.by_the_governor("thread", "post__thread", since="opened_at")
    return (
        cases.exclude(kind=Case.Kind.APPEAL)
        .exclude(governors_word, kind=Case.Kind.DISPUTE)
        .exclude(Q(kind=Case.Kind.REPORT) & is_above)
        .exclude(post__thread__in=moderator.seats.values("match"))
    )


def may_dispute(player: User, post: Post) -> bool:
    has_move = hasattr(post, "entry") and post.entry.move is not None
    return has_move and not post.undone and player.seats.filter(match=post.thread_id).exists()


def why_no_appeal(player: User, ruling: Ruling) -> str | None:
    if ruling.is_overturned:
        return "This ruling has been overturned."
    if ruling.is_final:
        return "The governor's word is final."
    if not ruling.parties.filter(pk=player.pk).exists():
        return "Only a player whom a ruling concerns can appeal it."
    if ruling.appeals.filter(player=player).exists():
        return "You have appealed this ruling, and can do so only once."
    return None


MINUTE = timedelta(minutes=1)

POSTED_SINCE = Prepared(
    lambda: Post.objects.filter(
        author=Blank("player"), created_at__gt=Blank("since", DateTimeField())
    ).values_list("pk")
)


def check_unlocked(thread: Thread) -> None:
    if thread.locked:
        raise Refusal("A moderator has locked this thread.")


def check_may_post(player: User, text: str) -> None:
    check_may_write(player, text)
    limit = settings.POSTS_PER_MINUTE
    if len(POSTED_SINCE(player=player.pk, since=now() - MINUTE)) >= limit:
        raise Refusal(f"A player makes at most {limit} posts a minute. Wait a moment.")


def may_edit(player: User, post: Post) -> bool:
    is_prose = post.kind in (Post.Kind.TALK, Post.Kind.TURN)
    return post.author_id == player.pk and is_prose and not post.hidden
