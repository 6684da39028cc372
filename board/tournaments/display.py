"""Data for a tournament's page, standings picture and JSON."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils.timezone import get_current_timezone_name

from board.embeds import cards
from board.embeds.standings import Row, Table
from board.fights import games
from board.models import Entrant, Leg
from board.models.threads import thread_url
from board.records import Json
from board.tournaments.standings import Line
from board.tournaments.state import Division, LegState, State, TieState, cached_for

LAST_ROUNDS = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
SHOWN = (
    *("name", "description", "prize", "kind", "status", "round", "starts_at"),
    *("turn_hours", "days_a_fight", "counts", "has_two_legs"),
    *("division_size", "lowest_rank", "highest_rank"),
)


def standing(state: State, round_asked_for: str | None = None, *, is_framed: bool = False) -> str:
    """The tables with the ties, as HTML. A league shows one round, by default its latest."""
    tournament = state.tournament
    rounds = Paginator(range(tournament.round), 1)
    page = rounds.get_page(round_asked_for or tournament.round)
    context = {
        "tournament": tournament,
        "entrants": state.entrants,
        "avatar": games.get(tournament.forum.game).avatar,
        "page": None if is_framed or state.is_a_knockout else page,
    }

    def render() -> str:
        divisions = [_division_shown(state, each, page.number) for each in state.divisions]
        return render_to_string(
            "board/tournaments/_standing.html", context | {"divisions": divisions}
        )

    return cached_for(tournament, (page.number, is_framed, get_current_timezone_name()), render)


def _division_shown(state: State, division: Division, round_number: int) -> dict[str, Any]:
    latest = min(round_number, division.rounds)  # a smaller division ends sooner
    ties = (tie for tie in division.ties if state.is_a_knockout or tie.round == latest)
    rounds = [
        {
            "name": (state.is_a_knockout and LAST_ROUNDS.get(division.rounds - number))
            or f"Round {number}",
            "is_the_final": number == division.rounds,
            "ties": [_tie(state, tie) for tie in its_ties],
        }
        for number, its_ties in groupby(ties, attrgetter("round"))
    ]
    has_several = len(state.divisions) > 1
    return {
        "number": division.number if has_several else None,
        "rounds_label": f"Rounds of division {division.number}" if has_several else "Rounds",
        "table": division.table,
        "champion": state.champion_of(division),
        "rounds": rounds,
    }


def _tie(state: State, tie: TieState) -> dict[str, Any]:
    through = state.who_goes_through(tie)
    return {
        "sides": [state.by_seed[seed] for seed in (tie.first, tie.second) if seed],
        "through": through,
        "is_upset": tie.is_upset,
        "legs": [(leg, _describe_leg(state, leg)) for leg in tie.legs],
    }


def _describe_leg(state: State, leg: LegState) -> str:
    if leg.is_being_fought:
        return leg.summary or ""
    if not (leg.is_closed or leg.fight_id):
        if not state.tournament.is_open:
            return "Not fought"
        return "Waiting until both can fight" if leg.ends_at else "Still to come"
    if (result := leg.result) is None:
        return "Void" if leg.fight_id and not leg.award else "Counts for nobody"
    how = f" ({Leg.Award(leg.award).label.lower()})" if leg.award else ""
    if not how and leg.last_move in games.get(state.tournament.forum.game).rules.forfeit_moves:
        how = " (forfeit)"
    return (f"Won by {state.by_seed[result.winner]}" if result.winner else "Drawn") + how


def stamp(state: State) -> str:
    """Return a hash that changes whenever the page's standings or terms change."""
    entrants = [(str(each), each.seed, each.is_out) for each in state.entrants]
    return cards.fingerprint(entrants, state.ties, attrgetter(*SHOWN)(state.tournament))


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
                "decided": tie.is_decided,
                "fights": [
                    settings.SITE_URL + thread_url(it.fight_id) for it in tie.legs if it.fight_id
                ],
            }
            for tie in division.ties
        ],
    }
