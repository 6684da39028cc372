"""The one way to change a fight: inside `creating`, `changing` or `playing`.

Each holds the thread's lock. When the block ends it saves the fight, works out what is asked of
whom and tells open pages, so that no caller can forget to.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import asdict
from typing import cast

from django.db import transaction
from django.utils.text import Truncator

from accounts.models import User
from board import access, stored_tasks
from board.fights import clock, games, notifications, tasks
from board.fights.choice import Submission
from board.fights.interfaces import M
from board.models import Entry, Forum, Match, Post, Seat, Thread
from board.models.fights import PROPOSAL_LIFE
from board.records import Json
from board.referee import Refusal, Slip, listed
from board.threads import posting
from board.time import now

REMINDER_POINT = 0.8
SHARED = [each.attname for each in Match._meta.concrete_fields if not each.primary_key]
_changing: ContextVar[tuple[Match, ...]] = ContextVar("changing", default=())


def title_from_sides(sides: Iterable[Iterable[str]]) -> str:
    return Truncator(" v. ".join(listed(names) for names in sides)).chars(120)


@contextmanager
def creating(
    match: M, *, player: User, title: str, words: str, forum: Forum | None = None
) -> Iterator[M]:
    """Gives an unsaved match its thread. `words` is all that the player wrote for it."""
    with transaction.atomic():
        access.check_may_post(player, words)
        forum = forum or Forum.objects.get(game=match.game, has_members=False)
        match.thread = Thread.objects.create(forum=forum, title=title, author=player)
        access.check_may_read(player, match.thread)
        match.save()
        with saved_afterwards(match, mover=player):
            match.deadline = now() + PROPOSAL_LIFE
            yield match


@contextmanager
def changing(model: type[M], match_id: int, mover: User | None = None) -> Iterator[M]:
    """The locked fight, as its game's own model even if `model` is just Match."""
    with transaction.atomic():
        for held in _changing.get():
            if held.pk == match_id:  # the outer block saves it
                held.thread.refresh_from_db()
                yield cast(M, held)
                return
        thread = posting.lock(match_id)
        own_model = games.of(thread.match).model if model is Match else model
        with saved_afterwards(match := games.match_of(thread, own_model), mover):
            yield match


@contextmanager
def playing(model: type[M], submission: Submission) -> Iterator[M]:
    """The locked fight, if this submission is neither stale, repeated nor late."""
    player = submission.player
    with changing(model, submission.match_id, None if submission.order else player) as match:
        access.check_may_post_in(player, match.thread)
        check_seen(match, submission.seen)
        if match.is_overdue:
            raise Refusal("Time ran out before this arrived, so it was not played.")
        if submission.order:
            access.check_may_write(player, submission.text)
        else:
            access.check_may_post(player, submission.text)
        yield match


@contextmanager
def saved_afterwards(match: Match, mover: User | None = None) -> Iterator[None]:
    """`mover` is looking at the fight, and so gets no notice of what it now asks of them."""
    deadline, version, terms = match.deadline, match.thread.version, _terms(match)
    status = match.status
    token = _changing.set((*_changing.get(), match))
    try:
        yield
    finally:
        _changing.reset(token)
    if match.deadline != deadline:
        match.time_owed = None
        match.remind_at = match.deadline and now() + (match.deadline - now()) * REMINDER_POINT
    if match.thread.locked:
        clock.stop(match)
    owed: Mapping[int, str] = {}
    if match.status != Match.Status.CALLED_OFF:
        match.summary, owed = games.of(match).tasks.progress(match)
    if _terms(match) == terms:
        match.save(update_fields=SHARED)
    else:
        match.save()
    tasks.update(match, {} if match.referee_to_move else owed, mover)
    if match.deadline != deadline and match.thread.version == version:  # no post has said so
        posting.raise_version(match.thread)
    games.of(match).effects.on_saved(match)
    if match.status != status or match.is_mirrored:  # a start or an end changes sheets
        seated = (seat.player_id for seat in games.of(match).rules.seats(match))
        stored_tasks.expire([match.thread.author_id, *seated], match.thread.forum_id)


def _terms(match: Match) -> list[object]:
    """What a game's own table holds. A move seldom changes it, and then it is not written."""
    own = (each for each in match._meta.concrete_fields if each.model is not Match)
    return [deepcopy(getattr(match, each.attname)) for each in own]


def is_changing(match: Match) -> bool:
    return any(each is match for each in _changing.get())


def check_seen(match: Match, seen: int | None) -> None:
    if seen not in (None, match.entry_count):
        latest = match.entries.get(number=match.entry_count).outcome["headline"]
        raise Refusal(f"The fight has moved on ({latest}), so nothing was played.")


def append(
    match: Match,
    slip: Slip,
    *,
    by: Submission | None = None,
    move: Json | None = None,
    affects: Iterable[Seat] = (),
) -> Post:
    """Write an entry and its post, with `match.state` as the state after it.

    With no `by`, the referee is speaking. The players of the seats that it `affects` are told.
    """
    if not is_changing(match):
        raise RuntimeError("The log is written only inside `creating`, `changing` or `playing`.")
    post = posting.add_post(
        match.thread,
        kind=Post.Kind.TURN if by else Post.Kind.REFEREE,
        author=by.player if by else None,
        seat_id=by.seat_id if by else None,
        voice=games.of(match).pages.voice_without_a_seat(match, by.player)
        if by and not by.seat_id
        else "",
        text=by.text if by else "",
        by_order=bool(by and by.order),
    )
    match.entry_count += 1
    Entry.objects.create(
        match=match,
        number=match.entry_count,
        post=post,
        player=post.author,
        move=move,
        follows=match.last_move,
        outcome=asdict(slip),
        state=match.state,
        format=match.format,
    )
    if move:
        match.last_move = match.entry_count
    if move and by and by.player.is_active:  # a practice opponent's account is not
        match.last_mover = by.seat_id
    if match.entry_count == 1:
        notifications.opened(match, slip.headline)
    notifications.affected(
        match, post, slip.lead or slip.headline, [seat.player_id for seat in affects]
    )
    return post
