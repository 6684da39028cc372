"""Opening, stopping and awarding a tournament's fights. The caller locks the tournament."""

from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from board.fights import games, lifecycle, log
from board.fights.interfaces import Ending
from board.matchmaking.matchmakers import Terms
from board.models import Entrant, Fight, Leg, Notification, Tournament
from board.notifications.notify import notify
from board.referee import Refusal, Slip, counted
from board.time import now
from board.tournaments.state import matchmaker_of

Sides = tuple[Entrant, Entrant]


def step(tournament: Tournament, leg: Leg, sides: Sides) -> bool:
    """Close, reopen, award or open the leg, if one of those is due. Return whether it changed."""
    is_out_of_step = leg.fight and leg.fight.is_open == leg.is_closed
    if is_out_of_step:
        leg.is_closed = not leg.is_closed
        if not leg.is_closed:  # reopened by a ruling, so its time limit restarts
            leg.ends_at, leg.award, leg.awarded_to = _end_from_now(tournament), "", None
    elif any(each.is_out for each in sides):
        _award(leg, Leg.Award.WALKOVER, [each for each in sides if not each.is_out])
        _notify_of_award(tournament, leg, sides)
    elif leg.ends_at and leg.ends_at <= now():
        _award(leg, Leg.Award.ON_TIME, _leaders(tournament, leg, sides))
        _notify_of_award(tournament, leg, sides)
    elif leg.fight or not _open(tournament, leg, sides):
        return False
    leg.save()
    return True


def _end_from_now(tournament: Tournament) -> datetime:
    return now() + timedelta(days=tournament.days_a_fight)


def _title(tournament: Tournament, leg: Leg) -> str:
    return (
        f"Round {leg.tie.round} of {tournament}" + f", leg {leg.number}" * tournament.has_two_legs
    )


def _notify_of_award(tournament: Tournament, leg: Leg, sides: Sides) -> None:
    """Tell both players who was awarded the leg, unless a forfeit has already told them."""
    if not leg.award or (leg.fight and leg.award == Leg.Award.WALKOVER):
        return
    outcome = next((f"goes to {it}" for it in sides if it.seed == leg.awarded_to), "is drawn")
    how = leg.get_award_display().lower()
    words = f"{_title(tournament, leg)}: {sides[0]} v. {sides[1]} {outcome} ({how})."
    notify(
        [it.player for it in sides if not it.is_out], Notification.Kind.RESULT, words, tournament
    )


def _open(tournament: Tournament, leg: Leg, sides: Sides) -> bool:
    """Try to open the leg's fight. After a refusal it is retried until the leg's time is up."""
    is_first_try, leg.ends_at = leg.ends_at is None, leg.ends_at or _end_from_now(tournament)
    first, second = sides
    title = _title(tournament, leg)
    limit = (
        f"It is stopped on {leg.ends_at:%d %b %Y, %H:%M} UTC, and whoever has more health left wins"
    )
    opening = Slip(
        headline=title, lines=(f"{counted(tournament.turn_hours, 'hour')} a turn", limit)
    )
    terms = Terms(opening=opening, counts=tournament.counts, turn_hours=tournament.turn_hours)
    players = [each.player for each in sides]
    try:
        with transaction.atomic():
            leg.fight = matchmaker_of(tournament).pair(
                first.player, first.sheet, second.sheet, terms
            )
    except Refusal as refusal:
        if is_first_try:
            words = f"{title}: your fight cannot start yet. {refusal} It starts as soon as it can."
            notify(players, Notification.Kind.TURN, words, tournament, leg.ends_at, in_public=None)
        return is_first_try
    Fight.objects.filter(pk=leg.fight.pk).update(tournament=tournament)
    words, thread = f"{title}: {first} v. {second} has begun.", leg.fight.thread
    waiting = [each for each in players if not leg.fight.fight_tasks.filter(player=each).exists()]
    notify(waiting, Notification.Kind.RESULT, words, thread)
    if first.player not in waiting:  # opening a fight does not notify its host
        words += " It is your turn."
        notify([first.player], Notification.Kind.TURN, words, thread, leg.fight.deadline)
    return True


def _leaders(tournament: Tournament, leg: Leg, sides: Sides) -> list[Entrant]:
    """Return those with the largest share of health left or, with no fight, those able to fight."""
    if leg.fight is None:
        why_cannot_fight = partial(
            matchmaker_of(tournament).why_cannot_fight, counts=tournament.counts
        )
        return [each for each in sides if not why_cannot_fight(each.sheet)]
    fight, game = games.load(leg.fight), games.of(leg.fight)
    had = game.pages.health(game.rules.opening_state(fight))
    has = game.pages.health(fight.read_state())
    shares = {
        seat.side: has[seat.name] / max(had[seat.name], 1) for seat in game.rules.seats(fight)
    }
    return [it for side, it in enumerate(sides, start=1) if shares[side] == max(shares.values())]


def _award(leg: Leg, award: Leg.Award, to: list[Entrant]) -> None:
    """Award the leg. A fight stopped on time is drawn, so that slow play costs no level."""
    leg.award, leg.awarded_to, leg.is_closed = award, to[0].seed if len(to) == 1 else None, True
    if leg.fight is None:
        return
    lifecycle.settle_if_overdue(leg.fight)
    with log.changing(Fight, leg.fight.pk) as fight:
        if not fight.is_open:
            leg.award, leg.awarded_to = "", None
            return
        game = games.of(fight)
        outcome = f"it goes to {to[0]}" if leg.awarded_to else "nobody takes it"
        cause = "Its days are up" if award == Leg.Award.ON_TIME else "An entrant is out"
        log.append(fight, Slip(headline=f"{cause}, and in the tournament {outcome}"))
        if award == Leg.Award.WALKOVER and leg.awarded_to:
            loser = next(
                s for s in game.rules.seats(fight) if leg.pair[s.side - 1] != leg.awarded_to
            )
            lifecycle.forfeit(fight, loser.name)
        else:
            lifecycle.impose(fight, partial(game.rules.ending, Ending.DRAW))
