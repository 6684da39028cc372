"""Undoing never removes anything. It appends an entry that returns to an earlier state."""

from datetime import datetime

from accounts.models import User
from board import stored_tasks
from board.fights import games, lifecycle, log, standing_orders
from board.models import Case, Entry, Match
from board.referee import Refusal, Slip, counted
from board.threads import posting


def return_to(match: Match, number: int) -> None:
    """Go back to just after that move, or to the opening for 0, with a full clock."""
    if why := lifecycle.why_no_reopening(match):
        raise Refusal(f"{why} So this fight cannot be reopened. Void it, or correct the sheets.")
    lifecycle.reverse_result(match)
    rewind(match, number)
    lifecycle.resume(match)
    _drop_the_departed(match)


def rewind(match: Match, number: int, *, only_time: bool = False) -> None:
    """Only the log and the state. The move may be one that was undone, which restores it."""
    moves = match.entries.filter(move__isnull=False)
    follows = dict(moves.values_list("number", "follows"))
    if match.opening is None or number == match.last_move or (number and number not in follows):
        raise Refusal("There is no such turn to go back to.")
    kept, step = set(), number
    while step:
        kept.add(step)
        step = follows[step]
    before = set(match.moves().values_list("number", flat=True))
    if only_time and match.takeback and match.takeback_is_open:
        match.takeback["at_move"] = number
    match.last_move = number
    entry = moves.filter(number=number).first()
    match.set_state(
        match.state_after(entry) if entry else games.of(match).rules.opening_state(match)
    )
    post = log.append(match, _slip(len(before - kept), len(kept - before)))
    for numbers, undone in ((before - kept, True), (kept - before, False)):
        changed = match.thread.posts.filter(entry__number__in=numbers)
        changed.update(undone=undone, version=post.version)
    in_order = moves.order_by("number")
    games.of(match).effects.on_rewind(
        match, in_order.filter(number__in=before - kept), in_order.filter(number__in=kept - before)
    )
    if Case.open_disputes(match.pk).filter(post__undone=True).update(is_open=False):
        stored_tasks.expire()
    if not only_time:
        match.takeback = match.last_mover = None
        lifecycle.clear_draw_offers(match)
        standing_orders.drop_all(match.seats.all(), "A turn was undone.")


def carry_on(match: Match, deadline: datetime | None) -> None:
    """For a caller who has put back the status too, and any result."""
    match.deadline = match.time_left = None
    if match.opening:
        games.of(match).clock.resume(match, deadline)
    match.deadline = (deadline or match.deadline) if match.is_open else None
    if match.is_open:
        _drop_the_departed(match)
    else:
        standing_orders.withdraw(match.seats.all(), "The fight is over.")
    posting.raise_version(match.thread)


def _drop_the_departed(match: Match) -> None:
    departed = User.objects.filter(seats__match=match.pk, is_active=False).distinct()
    # The practice opponent's account is inactive too, but it has not left.
    for player in departed.filter(pk=match.thread.author_id) if match.practice else departed:
        lifecycle.leave(match, player)


def undo_from(match: Match, entry: Entry) -> None:
    """Undo this move and all after it."""
    if not match.moves().filter(pk=entry.pk).exists():
        raise Refusal("That turn has already been undone, or has no move to undo.")
    return_to(match, entry.follows)


def _slip(undone: int, restored: int) -> Slip:
    counts = {"undone": undone, "restored": restored}
    done = (f"{counted(count, 'move')} {verb}" for verb, count in counts.items() if count)
    return Slip(headline=", ".join(done))
