"""Data for a tournament's page, standings picture and JSON."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.conf import settings

from board.embeds import cards
from board.embeds.standings import Row, Table
from board.fights import games
from board.models import Entrant, Leg, Tie
from board.models.threads import thread_url
from board.records import Json
from board.tournaments.standings import Line
from board.tournaments.state import Division, State, is_decided, result_of

LAST_ROUNDS = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
TERMS = (
    *("turn_hours", "days_a_fight", "counts", "has_two_legs"),
    *("division_size", "lowest_rank", "highest_rank"),
)


def for_the_page(state: State) -> list[dict[str, Any]]:
    return [
        {
            "number": division.number if len(state.divisions) > 1 else None,
            "table": division.table,
            "champion": state.champion_of(division),
            "rounds": _rounds(state, division),
        }
        for division in state.divisions
    ]


def _rounds(state: State, division: Division) -> list[dict[str, Any]]:
    """Return the rounds: latest first for a league, and earliest first for a knockout."""
    rounds = [
        {
            "name": (state.is_a_knockout and LAST_ROUNDS.get(division.rounds - number))
            or f"Round {number}",
            "is_the_final": number == division.rounds,
            "is_latest": number == division.ties[-1].round,
            "ties": [_tie(state, tie) for tie in ties],
        }
        for number, ties in groupby(division.ties, attrgetter("round"))
    ]
    return rounds if state.is_a_knockout else rounds[::-1]


def _tie(state: State, tie: Tie) -> dict[str, Any]:
    through = (tie.went_through or state.winner_of(tie)) if state.is_a_knockout else None
    return {
        "sides": [state.by_seed[seed] for seed in (tie.first, tie.second) if seed],
        "through": through,
        "is_upset": tie.is_upset,
        "legs": [(leg, _describe_leg(state, leg)) for leg in tie.legs.all()],
    }


def _describe_leg(state: State, leg: Leg) -> str:
    if leg.fight and leg.fight.is_open:
        return leg.fight.summary
    if not (leg.is_closed or leg.fight):
        if not state.tournament.is_open:
            return "Not fought"
        return "Waiting until both can fight" if leg.ends_at else "Still to come"
    if (result := result_of(leg)) is None:
        return "Void" if leg.fight and not leg.award else "Counts for nobody"
    how = f" ({leg.get_award_display().lower()})" if leg.award else ""
    forfeit_moves = games.get(state.tournament.forum.game).rules.forfeit_moves
    if not how and getattr(leg, "last_move", "") in forfeit_moves:
        how = " (forfeit)"
    return (f"Won by {state.by_seed[result.winner]}" if result.winner else "Drawn") + how


def stamp(state: State) -> str:
    """Return a hash that changes whenever the page's standings or terms change."""
    legs = [_describe_leg(state, leg) for tie in state.ties for leg in tie.legs.all()]
    terms = [getattr(state.tournament, name) for name in TERMS]
    return cards.fingerprint(as_json(state), legs, terms)


def table(state: State) -> Table:
    rows = []
    for division in state.divisions:
        prefix = f"{division.number}." if len(state.divisions) > 1 else ""
        for place, (entrant, line) in enumerate(division.table, start=1):
            reached = min(division.reached[line.seed], division.rounds)
            score = reached if state.is_a_knockout else line.points
            name = _label(entrant, line, state.champion_of(division))
            rows.append(Row(f"{prefix}{place}", name, (score, line.won, line.drawn, line.lost)))
    waiting = [Row("–", str(each), (0, 0, 0, 0)) for each in state.entrants]
    headings = ("Round" if state.is_a_knockout else "Points", "Won", "Drawn", "Lost")
    return Table(state.tournament.name, headings, rows or waiting)


def _label(entrant: Entrant, line: Line, champion: Entrant | None) -> str:
    marks = {
        "winner": entrant == champion,
        "out": entrant.is_out,
        f"{line.awarded} awarded": line.awarded,
    }
    held = ", ".join(mark for mark, holds in marks.items() if holds)
    return f"{entrant} ({held})" if held else str(entrant)


def as_json(state: State) -> Json:
    tournament = state.tournament
    return {
        "name": tournament.name,
        "description": tournament.description,
        "prize": tournament.prize,
        "game": tournament.forum.game,
        "kind": tournament.kind,
        "status": tournament.status,
        "round": tournament.round,
        "starts_at": tournament.starts_at,
        "url": settings.SITE_URL + tournament.get_absolute_url(),
        "entrants": [str(each) for each in state.entrants],
        "divisions": [_division(state, each) for each in state.divisions],
    }


def _division(state: State, division: Division) -> Json:
    champion = state.champion_of(division)
    return {
        "winner": champion and str(champion),
        "standings": [
            {"name": str(entrant), **vars(line), "points": line.points, "out": entrant.is_out}
            for entrant, line in division.table
        ],
        "ties": [
            {
                "round": tie.round,
                "seeds": [tie.first, tie.second],
                "decided": is_decided(tie),
                "fights": [
                    settings.SITE_URL + thread_url(it.fight_id)
                    for it in tie.legs.all()
                    if it.fight_id
                ],
            }
            for tie in division.ties
        ],
    }
