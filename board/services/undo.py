"""Undoing never removes anything. It appends an entry that returns to an earlier state."""

from accounts.models import User
from board import games
from board.models import Entry, Match
from board.referee import Refusal, Slip, counted
from board.services import cases, log, orders


def return_to(match: Match, number: int) -> None:
    """Go back to just after that move, or to the opening for 0. The caller holds the lock.

    The move may be one that was undone, which is how a wrong undo is put right.
    """
    game = games.get(match.game)
    moves = match.entries.filter(move__isnull=False)
    follows = dict(moves.values_list("number", "follows"))
    if match.opening is None or number == match.last_move or (number and number not in follows):
        raise Refusal("There is no such turn to go back to.")
    if not match.is_open:
        game.overrule.reverse_result(match, reopening=True)
    standing, step = set(), number
    while step:
        standing.add(step)
        step = follows[step]
    before = set(match.moves().values_list("number", flat=True))
    match.last_move = number
    match.state = moves.get(number=number).state if number else game.opening_state(match)
    post = log.append(match, _slip(len(before - standing), len(standing - before)))
    match.takeback = None
    for numbers, undone in ((before - standing, True), (standing - before, False)):
        changed = match.thread.posts.filter(entry__number__in=numbers)
        changed.update(undone=undone, version=post.version)
    cases.open_disputes(match.pk).filter(post__undone=True).update(is_open=False)
    log.clear_draw_offers(match.seats.all())
    orders.drop_all(match.seats.all(), "A turn was undone.")
    match.status, match.last_mover = Match.Status.RUNNING, None
    game.overrule.resume(match)
    departed = User.objects.filter(seats__match=match.pk, is_active=False).distinct()
    # The practice opponent's account is inactive too, and stays.
    for player in departed.filter(pk=match.thread.author_id) if match.practice else departed:
        game.leave(match, player)


def undo_from(match: Match, entry: Entry) -> None:
    """Undo this move and all after it."""
    if not match.moves().filter(pk=entry.pk).exists():
        raise Refusal("That turn has already been undone, or has no move to undo.")
    return_to(match, entry.follows)


def _slip(undone: int, restored: int) -> Slip:
    counts = {"undone": undone, "restored": restored}
    done = (f"{counted(count, 'move')} {verb}" for verb, count in counts.items() if count)
    return Slip(headline=", ".join(done))
