"""A fight is changed only inside `creating`, `changing` or `playing`.

Each holds the thread's lock. When the block ends, it saves the fight, updates the fight's tasks and
raises the thread's version.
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
from board import access, permissions, site_cache, stored_tasks
from board.fights import clock, games, notifications, tasks
from board.fights.choice import Submission
from board.fights.interfaces import M
from board.models import Entry, Fight, Forum, Post, Seat, Thread
from board.models.fights import PROPOSAL_LIFE
from board.records import Json
from board.referee import Refusal, Slip, listed
from board.threads import posting
from board.time import now

REMINDER_POINT = 0.8
BASE_FIELDS = [each.attname for each in Fight._meta.concrete_fields if not each.primary_key]
_changing: ContextVar[tuple[Fight, ...]] = ContextVar("changing", default=())


def title_from_sides(sides: Iterable[Iterable[str]]) -> str:
    return Truncator(" v. ".join(listed(names) for names in sides)).chars(120)


@contextmanager
def creating(
    fight: M, *, player: User, title: str, words: str, forum: Forum | None = None
) -> Iterator[M]:
    """Saves a new fight with its thread. `words` is all the text that the player typed."""
    with transaction.atomic():
        permissions.check_game_is_on(fight.game)
        permissions.check_may_post(player, words)
        forum = forum or Forum.objects.get(game=fight.game, has_members=False)
        fight.thread = Thread.objects.create(forum=forum, title=title, author=player)
        access.check_may_read(player, fight.thread)
        fight.save()
        with _saving(fight, mover=player):
            fight.deadline = now() + PROPOSAL_LIFE
            yield fight


@contextmanager
def changing(model: type[M], fight_id: int, mover: User | None = None) -> Iterator[M]:
    """The locked fight, as its game's own model even if `model` is just Fight."""
    with transaction.atomic():
        for held in _changing.get():
            if held.pk == fight_id:  # the outer block saves it
                held.thread.refresh_from_db()
                yield cast(M, held)
                return
        thread = posting.lock(fight_id)
        own_model = games.of(thread.fight).model if model is Fight else model
        with _saving(fight := games.fight_of(thread, own_model), mover):
            yield fight


@contextmanager
def playing(model: type[M], submission: Submission) -> Iterator[M]:
    """The locked fight, if this submission is neither stale, repeated nor late."""
    player = submission.player
    with changing(model, submission.fight_id, None if submission.order else player) as fight:
        permissions.check_may_post_in(player, fight.thread)
        check_seen(fight, submission.seen)
        if fight.is_overdue:
            raise Refusal("Time ran out before this arrived, so it was not played.")
        if submission.order:
            permissions.check_may_write(player, submission.text)
        else:
            permissions.check_may_post(player, submission.text)
        yield fight


@contextmanager
def _saving(fight: Fight, mover: User | None = None) -> Iterator[None]:
    """Saves the fight after the block. `mover` is not notified of their own new tasks."""
    deadline, version, subclass_values = (
        fight.deadline,
        fight.thread.version,
        _subclass_values(fight),
    )
    status = fight.status
    token = _changing.set((*_changing.get(), fight))
    try:
        yield
    finally:
        _changing.reset(token)
    if fight.deadline != deadline:
        fight.time_owed = None
        fight.remind_at = fight.deadline and now() + (fight.deadline - now()) * REMINDER_POINT
    if fight.thread.locked:
        clock.stop(fight)
    owed: Mapping[int, str] = {}
    if fight.status != Fight.Status.CALLED_OFF:
        fight.summary, owed = games.of(fight).tasks.progress(fight)
    if _subclass_values(fight) == subclass_values:
        fight.save(update_fields=BASE_FIELDS)
    else:
        fight.save()
    tasks.update(fight, {} if fight.referee_to_move else owed, mover)
    if fight.thread.version == version:  # no new post has raised it
        # Open pages are told of a new deadline, but not of what may be a secret order.
        posting.raise_version(
            fight.thread, "version" if fight.deadline != deadline else "cache_version"
        )
    games.of(fight).effects.on_saved(fight)
    if fight.status != status or fight.is_mirrored:  # a start or an end changes sheets
        seated = (seat.player_id for seat in games.of(fight).rules.seats(fight))
        stored_tasks.expire([fight.thread.author_id, *seated], fight.thread.forum_id)
    elif fight.tournament_id or not fight.is_open:  # standings and the news show it
        site_cache.expire()


def _subclass_values(fight: Fight) -> list[object]:
    """The values in the game's own table, which is written only if they have changed."""
    own = (each for each in fight._meta.concrete_fields if each.model is not Fight)
    return [deepcopy(getattr(fight, each.attname)) for each in own]


def check_seen(fight: Fight, seen: int | None) -> None:
    if seen not in (None, fight.entry_count):
        latest = fight.entries.get(number=fight.entry_count).outcome["headline"]
        raise Refusal(f"The fight has moved on ({latest}), so nothing was played.")


def append(
    fight: Fight,
    slip: Slip,
    *,
    by: Submission | None = None,
    move: Json | None = None,
    affects: Iterable[Seat] = (),
) -> Post:
    """Writes an entry and its post, with `fight.state` as the resulting state.

    With no `by`, the post is the referee's. The players of the seats in `affects` are notified.
    """
    if not any(each is fight for each in _changing.get()):
        raise RuntimeError("The log is written only inside `creating`, `changing` or `playing`.")
    if by is None:
        post = posting.add_post(fight.thread, kind=Post.Kind.REFEREE, author=None, text="")
    else:
        pages = games.of(fight).pages
        post = posting.add_post(
            fight.thread,
            kind=Post.Kind.TURN,
            author=by.player,
            seat_id=by.seat_id,
            persona="" if by.seat_id else pages.persona_without_a_seat(fight, by.player),
            text=by.text,
            by_order=by.order,
        )
    fight.entry_count += 1
    Entry.objects.create(
        fight=fight,
        number=fight.entry_count,
        post=post,
        player=post.author,
        move=move,
        follows=fight.last_move,
        outcome=asdict(slip),
        state=fight.state,
        format=fight.format,
    )
    if move:
        fight.last_move = fight.entry_count
    if move and by and by.player.is_active:  # a practice opponent's account is inactive
        fight.last_mover = by.seat_id
    if fight.entry_count == 1:
        notifications.opened(fight, slip.headline)
    notifications.affected(
        fight, post, slip.lead or slip.headline, [seat.player_id for seat in affects]
    )
    return post
