"""Starting a fight, playing its moves, ending it and reversing its result, in any game.

Call these inside `log.creating`, `log.changing` or `log.playing`, unless a docstring says
otherwise.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial

from accounts.models import User
from board import jobs
from board.fights import clock, games, log, notifications, outages, standing_orders
from board.fights.choice import Submission
from board.fights.interfaces import Ending, Step
from board.models import Fight, Post, Seat
from board.records import Json
from board.referee import Refusal, Slip
from board.time import now

MOST_UNASKED = 16  # referee's moves in one request

Annotate = Callable[[Slip], Slip]  # adds what only the caller knows of a move


def start(
    fight: Fight, opening: Json, slip: Slip, deadline: datetime | None, by: Submission | None = None
) -> Post:
    """`opening` is the record with no moves, made from sheets that the caller has locked."""
    _freeze_opening(fight, opening)
    fight.deadline = deadline
    post = log.append(fight, slip, by=by)
    _play_unasked(fight)
    return post


def _freeze_opening(fight: Fight, opening: Json) -> None:
    game = games.of(fight)
    fight.opening, fight.status = opening, Fight.Status.RUNNING
    fight.set_state(game.rules.opening_state(fight))
    game.effects.on_start(fight)


def play(
    fight: Fight, move: object, *, by: Submission | None = None, annotate: Annotate | None = None
) -> Post:
    """Plays a move, then any moves that the referee makes automatically."""
    if not fight.is_open:
        raise Refusal("The fight is over.")
    post = _play_one(fight, move, by=by, annotate=annotate)
    _play_unasked(fight)
    return post


def _play_unasked(fight: Fight) -> None:
    """Plays the referee's moves. The scheduler finishes a long run, to keep the lock short."""
    fight.referee_to_move = False
    for _ in range(MOST_UNASKED):
        if not (fight.is_open and (referee_move := games.of(fight).rules.referee_move(fight))):
            return
        _play_one(fight, *referee_move)
    fight.referee_to_move = fight.is_open


def play_pending_referee_moves(fight: Fight) -> None:
    """Continues the referee's moves for the scheduler. It takes the lock itself."""
    with log.changing(Fight, fight.pk) as current:
        if current.referee_to_move and not current.thread.locked:
            _play_unasked(current)


def _play_one(
    fight: Fight,
    move: object,
    note: str = "",
    by: Submission | None = None,
    annotate: Annotate | None = None,
) -> Post:
    game = games.of(fight)
    step = game.rules.step(fight, move)
    if step.opening or step.is_last:  # these depend on sheets, which another fight may be changing
        game.effects.lock_sheets(fight)
        step = game.rules.step(fight, move)
    if step.opening:
        _freeze_opening(fight, step.opening)
    slip = replace(step.slip, lines=(*step.slip.lines, note)) if note else step.slip
    post = _write_step(fight, replace(step, slip=annotate(slip) if annotate else slip), by)
    if step.is_last:
        _end(fight)
    return post


def _write_step(fight: Fight, step: Step, by: Submission | None = None) -> Post:
    fight.set_state(step.state)
    fight.deadline = step.deadline
    if not step.only_time:
        clear_draw_offers(fight)
    elif fight.takeback and fight.takeback_is_open:
        fight.takeback["at_move"] = fight.entry_count + 1
    affected = [seat for seat in games.of(fight).rules.seats(fight) if seat.name in step.affects]
    return log.append(fight, step.slip, by=by, move=step.move, affects=affected)


def _end(fight: Fight) -> None:
    game = games.of(fight)
    if not game.effects.needs_confirming(fight):
        give_result(fight)
    close(fight, Fight.Status.OVER, game.tasks.progress(fight).summary)


def give_result(fight: Fight) -> None:
    """Stores the result and gives the rewards. The caller has locked the sheets."""
    game = games.of(fight)
    _set_results(fight, game.rules.results(fight) or {})
    game.effects.reward(fight)
    _queue_result_jobs(fight)


def close(fight: Fight, status: Fight.Status, summary: str) -> None:
    """Ends the fight. Players are notified only the first time that it ends."""
    fight.status, fight.summary = status, summary
    fight.deadline = fight.time_left = None
    _queue_result_jobs(fight)
    if fight.ended_at is None:
        fight.ended_at = games.of(fight).clock.ended_at(fight)
        standing_orders.withdraw(fight.seats.all(), "The fight is over.")
        notifications.ended(fight)


def reverse_result(fight: Fight) -> None:
    """Clears the result, and takes back its rewards."""
    game = games.of(fight)
    _queue_result_jobs(fight)
    if fight.status == Fight.Status.OVER and any(seat.result for seat in game.rules.seats(fight)):
        game.effects.lock_sheets(fight)
        _set_results(fight, {})
        game.effects.take_back_rewards(fight)


def _queue_result_jobs(fight: Fight) -> None:
    """Updates tournaments, seasons and challenges after the commit, to keep the lock order."""
    if fight.tournament_id:
        jobs.after_commit("wake_tournament", tournament=fight.tournament_id)
    if fight.ended_at and (day := fight.ended_at.date()) < now().date():
        jobs.after_commit("wake_season", day=day.isoformat())
    if fight.status == Fight.Status.CALLED_OFF and not fight.opening:
        jobs.after_commit("reopen_challenge", fight_id=fight.pk)


def why_no_reopening(fight: Fight) -> str | None:
    if fight.is_open:
        return None
    games.of(fight).effects.lock_sheets(fight)
    return games.of(fight).effects.why_no_reopening(fight)


def _set_results(fight: Fight, results: Mapping[str, str]) -> None:
    for seat in games.of(fight).rules.seats(fight):
        seat.result = results.get(seat.name, "")
        seat.save(update_fields=["result"])


def resume(fight: Fight) -> None:
    """Continues from a state that an undo has restored. That state may be a finished one."""
    game = games.of(fight)
    fight.status, is_over = Fight.Status.RUNNING, game.rules.results(fight) is not None
    fight.ended_at, fight.time_left = fight.ended_at if is_over else None, None
    fight.referee_to_move = False
    game.clock.resume(fight, None)
    if is_over:
        game.effects.lock_sheets(fight)
        _end(fight)
    elif fight.practice:  # in a real fight, a standing answer would at once redo what was undone
        _play_unasked(fight)


def call_off(fight: Fight, headline: str, *, by: Submission | None = None) -> Post:
    slip = Slip(headline=headline, lines=(games.of(fight).when_called_off,))
    post = log.append(fight, slip, by=by)
    close(fight, Fight.Status.CALLED_OFF, headline)
    return post


def void(fight: Fight) -> None:
    """Cancels the fight, and takes back any result and rewards."""
    game = games.of(fight)
    if fight.status == Fight.Status.CALLED_OFF:
        raise Refusal("This fight has already been called off.")
    if fight.opening:
        reverse_result(fight)
        game.effects.lock_sheets(fight)
        game.moderation.on_void(fight)
        _write_step(fight, game.rules.step(fight, game.rules.ending(Ending.VOID)))
    else:
        log.append(fight, Slip(headline="There is no fight"))
    close(fight, Fight.Status.CALLED_OFF, "Void")


def forfeit(fight: Fight, name: str) -> None:
    impose(fight, partial(games.of(fight).rules.ending, Ending.FORFEIT, name))


def impose(fight: Fight, make_move: Callable[[], object]) -> None:
    """Plays a moderator's move. The clock is restarted first, or the move could count as late."""
    if fight.status != Fight.Status.RUNNING:
        raise Refusal("That can be ruled only while the fight is under way.")
    clock.restart(fight)
    if fight.is_mirrored and fight.is_overdue:
        clock.add_time(fight, 1)
    play(fight, make_move())


def needs_settling(fight: Fight) -> bool:
    return (fight.is_overdue and not fight.is_mirrored) or outages.is_due(fight)


def settle_if_overdue(fight: Fight) -> None:
    """Applies any downtime, then any time-out. It takes the lock itself."""
    outages.record_outage()
    with log.changing(Fight, fight.pk) as current:
        if outages.is_due(current):
            outages.give_back(current)
        if current.is_overdue and not current.is_mirrored:
            time_out(current)


def time_out(fight: Fight) -> None:
    if fight.state:
        play(fight, games.of(fight).rules.ending(Ending.TIME_OUT))
    elif why := games.of(fight).clock.lapse(fight):
        call_off(fight, why)


def leave(fight: Fight, player: User, place: str = "the site") -> None:
    """Forfeits or calls off the fight for a player who has left."""
    if fight.is_mirrored:
        return
    game = games.of(fight)
    names = [seat.name for seat in game.rules.seats(fight) if seat.player_id == player.pk]
    if not game.rules.release(fight, player) and fight.state is None:
        call_off(fight, f"{f'The player of {names[0]}' if names else 'A player'} has left {place}")
    forfeit_for(fight, player, place)


def forfeit_for(fight: Fight, player: User, place: str = "the site") -> None:
    """Forfeits each fighter that a player who has left still has in a running fight."""
    game = games.of(fight)
    for name in [seat.name for seat in game.rules.seats(fight) if seat.player_id == player.pk]:
        if fight.status == Fight.Status.RUNNING and name in game.rules.still_in(fight):
            log.append(fight, Slip(headline=f"The player of {name} has left {place}"))
            forfeit(fight, name)


@contextmanager
def under_way(submission: Submission) -> Iterator[tuple[Fight, Seat]]:
    """Yields the locked fight and the sender's seat. Refuses unless the fight is running."""
    with log.playing(Fight, submission) as fight:
        if fight.status != Fight.Status.RUNNING:
            raise Refusal("That can be done only while the fight is under way.")
        accepted = (seat for seat in games.of(fight).rules.seats(fight) if seat.accepted)
        yield fight, submission.seat_among(accepted)


def clear_draw_offers(fight: Fight) -> list[Seat]:
    """Returns the seats that had made one."""
    offering = [seat for seat in games.of(fight).rules.seats(fight) if seat.offers_draw]
    for seat in offering:
        seat.offers_draw = False
        seat.save(update_fields=["offers_draw"])
    return offering
