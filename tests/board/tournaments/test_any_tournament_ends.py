"""Seeded random tournaments, with silences, withdrawals and reversals."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest

from board.fights import lifecycle, log, undo
from board.models import Fight, Forum, Leg, Seat
from board.referee import Refusal
from board.time import now
from board.tournaments import services as tournaments
from board.tournaments.state import State
from tests.factories import NationFactory, fresh
from tests.seeds import LONG

TOURNAMENTS = [
    *(("knockout", size, None) for size in (2, 5, 8)),
    *(("league", size, None) for size in (2, 3, 4)),
    ("knockout", 7, 4),
    ("league", 6, 3),
]
if LONG:
    # A league of 33 without divisions would be 528 fights.
    TOURNAMENTS += [
        ("knockout", 13, None),
        ("knockout", 33, None),
        ("league", 7, None),
        ("league", 33, 3),
    ]


def meddle(dice, tournament, nations):
    fights = list(Fight.objects.filter(tournament=tournament).order_by("pk"))
    # The other fights run out of time.
    for fight in (each for each in fights if each.is_open and dice.random() < 0.7):
        with log.changing(Fight, fight.pk) as current:
            lifecycle.forfeit(current, dice.choice(list(current.seats.all())).name)
    with suppress(Refusal):
        if dice.random() < 0.3:
            tournaments.withdraw(player=dice.choice(nations).owner, tournament=tournament)
    with suppress(Refusal):
        if fights and dice.random() < 0.5:
            with log.changing(Fight, dice.choice(fights).pk) as current:
                if dice.random() < 0.5 or current.status != Fight.Status.OVER:
                    lifecycle.void(current)
                else:
                    undo.return_to(current, 0)


@pytest.mark.parametrize(("kind", "size", "division_size"), TOURNAMENTS)
def test_it_ends_by_itself_with_standings_that_agree_with_its_fights(
    wait, officer, kind, size, division_size
):
    dice, nations = random.Random(size), NationFactory.create_batch(size)
    tournament = tournaments.create(
        player=officer.user,
        forum=Forum.objects.get(slug="jimothy"),
        name="The Cup",
        kind=kind,
        starts_at=now() + timedelta(hours=1),
        division_size=division_size,
        counts=size % 2 == 0,
        has_two_legs=size < 6,
        days_a_fight=2,
        turn_hours=dice.choice([24, 72]),
    )
    for nation in nations:
        tournaments.enter(player=nation.owner, tournament=tournament, sheet=nation)
    for day in range(60):
        wait(hours=25)
        if day < 8:
            meddle(dice, tournament, nations)
        elif fresh(tournament).due_at is None:
            break
    state, legs = State(fresh(tournament)), Leg.objects.select_related("fight")
    assert state.tournament.status == "over"
    assert not Fight.objects.filter(status__in=Fight.OPEN)

    won = Counter(Seat.objects.filter(result="won").values_list("name", flat=True))
    unfought = (
        it
        for it in legs
        if it.awarded_to and (not it.fight or it.fight.summary == "Ended in peace")
    )
    won.update(str(state.by_seed[it.awarded_to]) for it in unfought)
    assert (
        +Counter({str(it): line.won for each in state.divisions for it, line in each.table}) == won
    )
    tops = [
        it
        for each in state.divisions
        for it, line in each.table[:1]
        if line.points or kind == "knockout"
    ]
    assert set(tournament.honours.values_list("sheet_id", flat=True)) == {
        it.sheet_id for it in tops if not it.is_out
    }
    assert max(Counter(it.first for it in state.ties if not it.second).values(), default=0) <= 1
