"""Advances tournaments. Each step locks the tournament, so several schedulers can run at once."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import count, islice

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import User
from board import jobs, permissions, site_cache
from board.fights import outages
from board.locks import in_turns
from board.models import Entrant, Fight, Leg, Notification, Tie, Tournament
from board.notifications.notify import announce, notify
from board.referee import listed
from board.time import now
from board.tournaments import legs, pairing
from board.tournaments.pairing import Pair
from board.tournaments.state import Division, State, entrants_of, matchmaker_of

CHECK_EVERY = timedelta(minutes=1)  # for a departure, or a fight that could not be opened
Status = Tournament.Status


def due() -> QuerySet[Tournament]:
    return Tournament.objects.filter(due_at__lte=now())


@jobs.register("wake_tournament")
def _make_due(tournament: int) -> None:
    Tournament.objects.filter(pk=tournament).update(due_at=now())


def locked(tournament: Tournament) -> Tournament:
    rows = Tournament.objects.select_for_update(no_key=True, of=["self"])
    return rows.select_related("forum", "organiser").get(pk=tournament.pk)


def advance(tournament: Tournament, most_steps: int | None = None) -> None:
    """Run steps, each in its own transaction, until none is due."""
    is_date_trusted = outages.is_date_trusted()
    for _ in in_turns(islice(count(), most_steps)):
        with transaction.atomic():
            current = locked(tournament)
            if not (current.due_at and current.due_at <= now()):
                return
            if _step(current, is_date_trusted):
                site_cache.expire()
            else:
                current.due_at = _next_check(current)
            current.save()


def _next_check(tournament: Tournament) -> datetime | None:
    if tournament.status == Status.ENTERING:
        return tournament.starts_at if tournament.starts_at > now() else now() + CHECK_EVERY
    is_busy = tournament.is_open or (tournament.status == Status.OVER and _unsettled(tournament))
    return now() + CHECK_EVERY if is_busy else None


def _step(tournament: Tournament, may_start: bool) -> bool:
    if tournament.status == Status.CALLED_OFF:
        return False
    if tournament.is_open and tournament.forum.is_ended:
        return call_off(tournament, "its campaign has ended")
    if tournament.status == Status.ENTERING:
        return tournament.starts_at <= now() and may_start and start(tournament)
    entrants, unsettled = entrants_of(tournament), _unsettled(tournament)
    if tournament.is_open and _note_departures(tournament, entrants):
        return True  # commit now: notifying locked a player's row, and threads must be locked first
    by_seed = {each.seed: each for each in entrants}
    for leg in unsettled:
        first, second = leg.pair
        is_first_open = any(it.tie_id == leg.tie_id and it.number == 1 for it in unsettled)
        is_next = leg.number == 1 or leg.ends_at or not is_first_open
        if is_next and legs.step(tournament, leg, (by_seed[first], by_seed[second])):
            return True
    if tournament.is_open and not any(leg.tie.round == tournament.round for leg in unsettled):
        state = State(tournament)
        # Rulings do not lock the tournament, so one may have reopened a fight meanwhile.
        is_played = all(tie.is_decided for tie in state.ties if tie.round == tournament.round)
        if is_played and (_draw(state) or (not unsettled and _finish(tournament))):
            return True
    _follow_rulings(tournament)
    return False


def _unsettled(tournament: Tournament) -> list[Leg]:
    is_open = Q(is_closed=False) | Q(fight__status__in=Fight.OPEN)
    rows = Leg.objects.filter(is_open, tie__tournament=tournament)
    return list(rows.select_related("tie", "fight__thread").defer("fight__opening", "fight__state"))


def departed(tournament: Tournament, entrants: Sequence[Entrant]) -> list[Entrant]:
    """Return entrants whose player has left or is barred, or can no longer play that sheet."""
    sheets = matchmaker_of(tournament).sheets(tournament.campaign_id)
    in_play = set(sheets.filter(pk__in=[it.sheet_id for it in entrants]).values_list("pk", "owner"))
    return [
        each
        for each in entrants
        if (each.sheet_id, each.player_id) not in in_play
        or not each.player.is_active
        or permissions.why_no_fight(each.player)
    ]


def _note_departures(tournament: Tournament, entrants: Sequence[Entrant]) -> bool:
    gone = departed(tournament, [each for each in entrants if not each.is_out])
    for each in gone:
        each.is_out = True
        each.save(update_fields=["is_out"])
        words = f"You are out of “{tournament}”, since {each} can no longer fight in it."
        notify([each.player], Notification.Kind.NEWS, words, tournament)
    return bool(gone)


def start(tournament: Tournament) -> bool:
    entrants = entrants_of(tournament)
    _note_departures(tournament, entrants)
    tournament.entrants.filter(is_out=True).delete()
    entrants = [each for each in entrants if not each.is_out]
    strength = matchmaker_of(tournament).strength
    if len(entrants) < 2:
        return call_off(tournament, "it had fewer than two entrants")
    entrants.sort(key=lambda each: strength(each.sheet), reverse=True)
    for number, seeds in enumerate(pairing.divisions(len(entrants), tournament.division_size), 1):
        for seed in seeds:
            entrants[seed - 1].seed, entrants[seed - 1].division = seed, number
    Entrant.objects.bulk_update(entrants, ["seed", "division"])
    tournament.status = Status.RUNNING
    announce(f"“{tournament}” has begun.", tournament)
    return True


def _draw(state: State) -> bool:
    """Create the next round's ties. Return whether any division had another round."""
    tournament = state.tournament
    drawn = [(it.number, pair) for it in state.divisions for pair in _next_pairs(state, it)]
    tournament.round += bool(drawn)
    ties = Tie.objects.bulk_create(
        Tie(tournament=tournament, round=tournament.round, division=at, first=first, second=second)
        for at, (first, second) in drawn
    )
    numbers = range(1, 2 + tournament.has_two_legs)
    Leg.objects.bulk_create(Leg(tie=it, number=n) for it in ties if it.second for n in numbers)
    for tie in ties:
        if tie.second is None and not (resting := state.by_seed[tie.first]).is_out:
            words = f"{resting} has a bye in round {tournament.round} of “{tournament}”."
            notify([resting.player], Notification.Kind.NEWS, words, tournament)
    return bool(drawn)


def _next_pairs(state: State, division: Division) -> list[Pair]:
    played, seeds = state.tournament.round, sorted(division.reached)
    if played >= division.rounds:
        return []
    if not state.is_a_knockout:
        return pairing.league(seeds)[played]
    if not played:
        return pairing.bracket(seeds)
    last = [tie for tie in division.ties if tie.round == played]
    for tie in last:
        tie.went_through = state.winner_of(tie)
    winners = [Tie(pk=tie.pk, went_through=tie.went_through) for tie in last]
    Tie.objects.bulk_update(winners, ["went_through"])
    return pairing.next_round([tie.went_through or tie.first for tie in last])


def _finish(tournament: Tournament) -> bool:
    tournament.status = Status.OVER
    _give_honours(state := State(tournament))
    words = f"“{tournament}” is over. {_won_by(state) or 'Nobody won it'}."
    notify(_everyone(tournament), Notification.Kind.RESULT, words, tournament)
    announce(words, tournament)
    return True


def _won_by(state: State) -> str | None:
    winners = [str(it) for it in map(state.champion_of, state.divisions) if it]
    return f"Won by {listed(winners)}" if winners else None


def call_off(tournament: Tournament, why: str) -> bool:
    """Call the tournament off. Fights that have begun continue as ordinary fights."""
    tournament.status = Status.CALLED_OFF
    words = f"“{tournament}” is called off: {why}."
    notify(_everyone(tournament), Notification.Kind.NEWS, words, tournament)
    return True


def _everyone(tournament: Tournament) -> list[User]:
    return [tournament.organiser, *User.objects.filter(entrants__tournament=tournament)]


def _follow_rulings(tournament: Tournament) -> None:
    """Update honours after a ruling, and flag changed ties whose next round is already drawn."""
    if tournament.kind == Tournament.Kind.LEAGUE and tournament.is_open:
        return
    state = State(tournament)
    for tie in [tie for tie in state.ties if tie.went_through]:
        is_upset = state.winner_of(tie) not in (None, tie.went_through)
        if is_upset and not tie.is_upset:
            words = (
                f"A ruling has changed a tie in round {tie.round} of “{tournament}”. The next "
                f"round was already drawn, so {state.by_seed[tie.went_through or 0]} stays through."
            )
            notify([tournament.organiser], Notification.Kind.RULING, words, tournament)
        if is_upset != tie.is_upset:
            Tie.objects.filter(pk=tie.pk).update(is_upset=is_upset)
            site_cache.expire()
    if _give_honours(state):
        winners = _won_by(state) or "It has no winner at present"
        words = f"A ruling has changed the result of “{tournament}”. {winners}."
        notify(_everyone(tournament), Notification.Kind.RESULT, words, tournament)


def _give_honours(state: State) -> bool:
    """Give the honours to the current champions. Return whether that changed them."""
    tournament, several = state.tournament, len(state.divisions) > 1
    champions = filter(None, map(state.champion_of, state.divisions))
    due = {(each.sheet_id, each.division if several else None) for each in champions}
    if due == set(tournament.honours.values_list("sheet_id", "division")):
        return False
    tournament.honours.all().delete()
    for sheet_id, division in due:
        tournament.honours.create(game=tournament.forum.game, sheet_id=sheet_id, division=division)
    return True
