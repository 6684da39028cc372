"""A fight's life, in any game: its start, its moves, every way to end it, and reversing an end.

A function that takes a match is called inside `log.creating`, `log.changing` or `log.playing`.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial

from accounts.models import User
from board import jobs
from board.fights import clock, downtime, games, log, notifications, standing_orders
from board.fights.choice import Submission
from board.fights.interfaces import Ending, Step
from board.models import Match, Post, Seat
from board.records import Json
from board.referee import Refusal, Slip
from board.time import now

MOST_UNASKED = 16  # moves in one go

Annotate = Callable[[Slip], Slip]  # adds what only the caller knows of a move


def start(
    match: Match, opening: Json, slip: Slip, deadline: datetime | None, by: Submission | None = None
) -> Post:
    """`opening` is the record with no moves, made from sheets that the caller has locked."""
    _freeze_opening(match, opening)
    match.deadline = deadline
    post = log.append(match, slip, by=by)
    _play_unasked(match)
    return post


def _freeze_opening(match: Match, opening: Json) -> None:
    game = games.of(match)
    match.opening, match.status = opening, Match.Status.RUNNING
    match.set_state(game.rules.opening_state(match))
    game.effects.on_start(match)


def play(
    match: Match, move: object, *, by: Submission | None = None, annotate: Annotate | None = None
) -> Post:
    """Every move comes through here, and is followed by those that the referee plays itself."""
    if not match.is_open:
        raise Refusal("The fight is over.")
    post = _play_one(match, move, by=by, annotate=annotate)
    _play_unasked(match)
    return post


def _play_unasked(match: Match) -> None:
    """A long run of them is left to the ticker, so that no request holds the lock for it."""
    match.referee_to_move = False
    for _ in range(MOST_UNASKED):
        if not (match.is_open and (unasked := games.of(match).rules.unasked(match))):
            return
        _play_one(match, *unasked)
    match.referee_to_move = match.is_open


def play_on(match: Match) -> None:
    """Takes the lock itself."""
    with log.changing(Match, match.pk) as current:
        if current.referee_to_move and not current.thread.locked:
            _play_unasked(current)


def _play_one(
    match: Match,
    move: object,
    note: str = "",
    by: Submission | None = None,
    annotate: Annotate | None = None,
) -> Post:
    game = games.of(match)
    step = game.rules.step(match, move)
    if step.opening or step.is_last:  # these depend on sheets, which another fight may be changing
        game.effects.lock_sheets(match)
        step = game.rules.step(match, move)
    if step.opening:
        _freeze_opening(match, step.opening)
    slip = replace(step.slip, lines=(*step.slip.lines, note)) if note else step.slip
    post = _write_step(match, replace(step, slip=annotate(slip) if annotate else slip), by)
    if step.is_last:
        _end(match)
    return post


def _write_step(match: Match, step: Step, by: Submission | None = None) -> Post:
    match.set_state(step.state)
    match.deadline = step.deadline
    if not step.only_time:
        clear_draw_offers(match)
    elif match.takeback and match.takeback_is_open:
        match.takeback["at_move"] = match.entry_count + 1
    affected = [seat for seat in games.of(match).rules.seats(match) if seat.name in step.affects]
    return log.append(match, step.slip, by=by, move=step.move, affects=affected)


def _end(match: Match) -> None:
    game = games.of(match)
    if not game.effects.needs_confirming(match):
        give_result(match)
    close(match, Match.Status.OVER, game.tasks.progress(match).summary)


def give_result(match: Match) -> None:
    """The one place where a fight gets its result. Its sheets are locked."""
    game = games.of(match)
    _set_results(match, game.rules.results(match) or {})
    game.effects.reward(match)
    _follow_up(match)


def close(match: Match, status: Match.Status, summary: str) -> None:
    """Players are told once. If a ruling later changes the end, that has its own notice."""
    match.status, match.summary = status, summary
    match.deadline = match.time_left = None
    _follow_up(match)
    if match.ended_at is None:
        match.ended_at = games.of(match).clock.ended_at(match)
        standing_orders.withdraw(match.seats.all(), "The fight is over.")
        notifications.ended(match)


def reverse_result(match: Match) -> None:
    """The one place where a result, and all that it gave, is taken back."""
    game = games.of(match)
    _follow_up(match)
    if match.status == Match.Status.OVER and any(seat.result for seat in game.rules.seats(match)):
        game.effects.lock_sheets(match)
        _set_results(match, {})
        game.effects.take_back_rewards(match)


def _follow_up(match: Match) -> None:
    """For what depends on its result. Those rows are locked before a thread, and never after."""
    if match.tournament_id:
        jobs.after_commit("wake_tournament", tournament=match.tournament_id)
    if match.ended_at and (day := match.ended_at.date()) < now().date():
        jobs.after_commit("wake_season", day=day.isoformat())
    if match.status == Match.Status.CALLED_OFF and not match.opening:
        jobs.after_commit("reopen_challenge", fight=match.pk)


def why_no_reopening(match: Match) -> str | None:
    if match.is_open:
        return None
    games.of(match).effects.lock_sheets(match)
    return games.of(match).effects.why_no_reopening(match)


def _set_results(match: Match, results: Mapping[str, str]) -> None:
    for seat in games.of(match).rules.seats(match):
        seat.result = results.get(seat.name, "")
        seat.save(update_fields=["result"])


def resume(match: Match) -> None:
    """Carry on from a state that an undo has put back, which may itself be an end."""
    game = games.of(match)
    match.status, is_over = Match.Status.RUNNING, game.rules.results(match) is not None
    match.ended_at, match.time_left = match.ended_at if is_over else None, None
    match.referee_to_move = False
    game.clock.resume(match, None)
    if is_over:
        game.effects.lock_sheets(match)
        _end(match)
    elif match.practice:  # in a real fight, a standing answer would at once redo what was undone
        _play_unasked(match)


def call_off(match: Match, headline: str, *, by: Submission | None = None) -> Post:
    post = log.append(
        match, Slip(headline=headline, lines=(games.of(match).when_called_off,)), by=by
    )
    close(match, Match.Status.CALLED_OFF, headline)
    return post


def void(match: Match) -> None:
    """It counts for nothing, and whatever it gave is taken back."""
    game = games.of(match)
    if match.status == Match.Status.CALLED_OFF:
        raise Refusal("This fight has already been called off.")
    if match.opening:
        reverse_result(match)
        game.effects.lock_sheets(match)
        game.moderation.on_void(match)
        _write_step(match, game.rules.step(match, game.rules.ending(Ending.VOID)))
    else:
        log.append(match, Slip(headline="There is no fight"))
    close(match, Match.Status.CALLED_OFF, "Void")


def forfeit(match: Match, name: str) -> None:
    impose(match, partial(games.of(match).rules.ending, Ending.FORFEIT, name))


def impose(match: Match, make_move: Callable[[], object]) -> None:
    """A ruling's move. Rules that keep time would refuse it as late under a stopped clock."""
    if match.status != Match.Status.RUNNING:
        raise Refusal("That can be ruled only while the fight is under way.")
    clock.restart(match)
    if match.is_mirrored and match.is_overdue:
        clock.add_time(match, 1)
    play(match, make_move())


def needs_settling(match: Match) -> bool:
    return (match.is_overdue and not match.is_mirrored) or downtime.is_due(match)


def settle_if_overdue(match: Match) -> None:
    """Takes the lock itself. The ticker calls it, as does a page whose fight `needs_settling`."""
    downtime.catch_up()
    with log.changing(Match, match.pk) as current:
        if downtime.is_due(current):
            downtime.give_back(current)
        if current.is_overdue and not current.is_mirrored:
            time_out(current)


def time_out(match: Match) -> None:
    if match.state:
        play(match, games.of(match).rules.ending(Ending.TIME_OUT))
    elif why := games.of(match).clock.lapse(match):
        call_off(match, why)


def leave(match: Match, player: User, place: str = "the site") -> None:
    """The player has gone, and the fight must not wait for them."""
    if match.is_mirrored:
        return
    game = games.of(match)
    names = [seat.name for seat in game.rules.seats(match) if seat.player_id == player.pk]
    if not game.rules.release(match, player) and match.state is None:
        call_off(match, f"{f'The player of {names[0]}' if names else 'A player'} has left {place}")
    for name in names:
        if match.status == Match.Status.RUNNING and name in game.rules.still_in(match):
            log.append(match, Slip(headline=f"The player of {name} has left {place}"))
            forfeit(match, name)


@contextmanager
def under_way(submission: Submission) -> Iterator[tuple[Match, Seat]]:
    """The locked fight and the sender's seat, for what can be done only between start and end."""
    with log.playing(Match, submission) as match:
        if match.status != Match.Status.RUNNING:
            raise Refusal("That can be done only while the fight is under way.")
        yield (
            match,
            submission.seat_among(s for s in games.of(match).rules.seats(match) if s.accepted),
        )


def clear_draw_offers(match: Match) -> list[Seat]:
    """Returns the seats that had made one."""
    offering = [seat for seat in games.of(match).rules.seats(match) if seat.offers_draw]
    for seat in offering:
        seat.offers_draw = False
        seat.save(update_fields=["offers_draw"])
    return offering
