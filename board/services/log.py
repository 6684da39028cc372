"""The one way into a fight's log."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.utils.text import Truncator

from accounts.models import User
from board import games, restrictions
from board.models import Entry, Forum, Match, Order, Post, Seat, Thread
from board.notices import events
from board.records import Json
from board.referee import NotAllowed, Refusal, Slip, listed
from board.services import posts
from board.services import prompts as prompting
from board.time import now

REMINDER_POINT = 0.8

M = TypeVar("M", bound=Match)
S = TypeVar("S", bound=Seat)


@dataclass(frozen=True)
class Submission:
    """Who sends a move, for which seat, and with what prose."""

    match_id: int
    player: User
    seat_id: int | None
    seen: int | None  # the last entry that the player's form knew of, if that matters
    text: str = ""
    order: bool = False  # played by a standing order

    def seat_among(self, seats: Iterable[S]) -> S:
        for seat in seats:
            if seat.pk == self.seat_id and seat.player_id == self.player.pk:
                return seat
        raise NotAllowed("You can move only for a fighter of your own in this fight.")


def versus(sides: Iterable[Iterable[str]]) -> str:
    """A title from the names on each side."""
    return Truncator(" v. ".join(listed(names) for names in sides)).chars(120)


def open_match(
    model: type[M], *, game: str, player: User, title: str, words: str, **fields: Any
) -> M:
    """`words` is all that the player wrote, which a muted player may not."""
    posts.check_may_post(player, words)
    forum = Forum.objects.get(game=game)
    thread = Thread.objects.create(forum=forum, title=title, author=player)
    match = model(thread=thread, game=game, **fields)
    match.save()
    return match


@contextmanager
def locked(model: type[M], match_id: int) -> Iterator[M]:
    with transaction.atomic():
        yield games.match_of(posts.lock(match_id), model)


@contextmanager
def playing(model: type[M], submission: Submission) -> Iterator[M]:
    """The locked match, if this submission is neither stale, repeated nor late."""
    with locked(model, submission.match_id) as match:
        posts.check_unlocked(match.thread)
        check_seen(match, submission.seen)
        if match.is_overdue:
            raise Refusal("Time ran out before this arrived, so it was not played.")
        if submission.order:
            restrictions.check_may_write(submission.player, submission.text)
        else:
            posts.check_may_post(submission.player, submission.text)
        yield match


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

    With nobody named, the referee is speaking. The caller holds the lock, and ends with `stand`.
    The players of the seats that it `affects` are told of it.
    """
    post = posts.add_post(
        match.thread,
        kind=Post.Kind.TURN if by else Post.Kind.REFEREE,
        author=by.player if by else None,
        seat_id=by.seat_id if by else None,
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
    )
    if move:
        match.last_move = match.entry_count
    if by and by.player.is_active:
        match.mover_id = None if by.order else by.player.pk
        match.last_mover = by.seat_id if move else match.last_mover
    if match.entry_count == 1:
        events.opened(match, slip.headline)
    events.affected(match, post, slip.headline, [seat.player_id for seat in affects])
    return post


def clear_draw_offers(seats: Iterable[Seat]) -> None:
    for seat in seats:
        if seat.offers_draw:
            seat.offers_draw = False
            seat.save(update_fields=["offers_draw"])


def stand(
    match: Match,
    status: Match.Status,
    summary: str,
    *,
    deadline: datetime | None = None,
    prompts: Mapping[int, str] | None = None,
) -> None:
    """Save how the fight now stands, with the code of the move that each seat owes."""
    has_ended = status not in Match.OPEN and match.ended_at is None
    if deadline != match.deadline:
        match.remind_at = now() + (deadline - now()) * REMINDER_POINT if deadline else None
    match.status, match.summary, match.deadline = status, summary, deadline
    match.ended_at = None if match.is_open else match.ended_at or now()
    if not match.is_open:
        match.time_left = None
    elif match.thread.locked:
        stop_clock(match)
    match.save()
    seats = prompting.SEATS(match=match.pk)
    for seat in seats:
        prompt = (prompts or {}).get(seat.pk, "")
        if seat.prompt != prompt:
            seat.prompt = prompt
            seat.save(update_fields=["prompt"])
    prompting.update(match, seats)
    if has_ended:
        withdraw_orders(match.seats.all(), "The fight is over.")
        events.ended(match)


def withdraw_orders(seats: Iterable[Seat], why: str, *typed: str) -> None:
    for order in Order.objects.filter(seat__in=seats):
        events.order_withdrawn(order, why, *typed)
        order.delete()


def stop_clock(match: Match) -> None:
    if match.deadline:
        match.time_left = max(match.deadline - now(), timedelta())
        match.deadline = match.remind_at = None
