"""Undoing never removes anything. It appends an entry that returns to an earlier state."""

from datetime import datetime

from accounts.models import User
from board import stored_tasks
from board.fights import games, lifecycle, log, standing_orders
from board.models import Case, Entry, Fight
from board.referee import Refusal, Slip, counted
from board.threads import posting


def return_to(fight: Fight, number: int) -> None:
    """Go back to just after that move, or to the opening for 0, with a full clock."""
    if why := lifecycle.why_no_reopening(fight):
        raise Refusal(f"{why} So this fight cannot be reopened. Void it, or correct the sheets.")
    lifecycle.reverse_result(fight)
    rewind(fight, number)
    lifecycle.resume(fight)
    _forfeit_deleted_players(fight)


def rewind(fight: Fight, number: int, *, only_time: bool = False) -> None:
    """Restores the log and the state, but not the result. `number` may be an undone move."""
    moves = fight.entries.filter(move__isnull=False)
    follows = dict(moves.values_list("number", "follows"))
    if fight.opening is None or number == fight.last_move or (number and number not in follows):
        raise Refusal("There is no such turn to go back to.")
    kept, step = set(), number
    while step:
        kept.add(step)
        step = follows[step]
    before = set(fight.moves().values_list("number", flat=True))
    if only_time and fight.takeback and fight.takeback_is_open:
        fight.takeback["at_move"] = number
    fight.last_move = number
    entry = moves.filter(number=number).first()
    fight.set_state(
        fight.state_after(entry) if entry else games.of(fight).rules.opening_state(fight)
    )
    post = log.append(fight, _slip(len(before - kept), len(kept - before)))
    for numbers, undone in ((before - kept, True), (kept - before, False)):
        changed = fight.thread.posts.filter(entry__number__in=numbers)
        changed.update(undone=undone, version=post.version)
    in_order = moves.order_by("number")
    games.of(fight).effects.on_rewind(
        fight, in_order.filter(number__in=before - kept), in_order.filter(number__in=kept - before)
    )
    if Case.open_disputes(fight.pk).filter(post__undone=True).update(is_open=False):
        stored_tasks.expire()
    if not only_time:
        fight.takeback = fight.last_mover = None
        lifecycle.clear_draw_offers(fight)
        standing_orders.drop_all(fight.seats.all(), "A turn was undone.")


def resume_clock(fight: Fight, deadline: datetime | None) -> None:
    """Restarts the clock after `rewind`, once the caller has restored the status and result."""
    fight.deadline = fight.time_left = None
    if fight.opening:
        games.of(fight).clock.resume(fight, deadline)
    fight.deadline = (deadline or fight.deadline) if fight.is_open else None
    if fight.is_open:
        _forfeit_deleted_players(fight)
    else:
        standing_orders.withdraw(fight.seats.all(), "The fight is over.")
    posting.raise_version(fight.thread)


def _forfeit_deleted_players(fight: Fight) -> None:
    departed = User.objects.filter(seats__fight=fight.pk, is_active=False).distinct()
    # The practice opponent's account is inactive too, but it has not left.
    for player in departed.filter(pk=fight.thread.author_id) if fight.practice else departed:
        lifecycle.leave(fight, player)


def undo_from(fight: Fight, entry: Entry) -> None:
    """Undo this move and all after it."""
    if not fight.moves().filter(pk=entry.pk).exists():
        raise Refusal("That turn has already been undone, or has no move to undo.")
    return_to(fight, entry.follows)


def _slip(undone: int, restored: int) -> Slip:
    counts = {"undone": undone, "restored": restored}
    done = (f"{counted(count, 'move')} {verb}" for verb, count in counts.items() if count)
    return Slip(headline=", ".join(done))
