"""How a fight would go if everyone played as the practice opponent does."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from board.forecasts import Forecast
from board.referee import listed
from gank.rules.character import Character
from gank.rules.engine import apply
from gank.rules.fight import Fight, TurnOrder, opening
from gank.rules.tactics import best_damage, best_move

MOST_MOVES = 30  # for each fighter


def forecast(characters: Sequence[Character], *, free_pairing: bool = False) -> Forecast:
    """Forecast a fight. Names are stripped, so that identical builds share a cached result."""
    nameless = tuple(replace(each, name=str(place)) for place, each in enumerate(characters))
    turns, side, lead = _worked_out(nameless, free_pairing)
    winners = [each.name for each in characters if each.side == side]
    return Forecast(turns, listed(winners) if winners else "", lead)


@lru_cache(maxsize=2048)
def _worked_out(
    characters: tuple[Character, ...], free_pairing: bool
) -> tuple[int | None, int | None, float]:
    start = opening(characters, free_pairing)
    end = played_out(start, depth=1)
    if not end.over:
        return None, None, 1
    had, kept = (
        sum(max(it.integrity, 0) for it in fight.fighters if it.side == end.winning_side)
        for fight in (start, end)
    )
    lost = had - kept + _unspent_aim(start, end)
    return end.seconds + 1, end.winning_side, had / lost if lost > 0 else math.inf


def _unspent_aim(start: Fight, end: Fight) -> int:
    """The damage that the losers had built up by aiming, which shows how close they came."""
    winner = next(it for it in start.fighters if it.side == end.winning_side)
    return sum(
        best_damage(start, replace(fresh, bonuses=beaten.bonuses), winner)
        - best_damage(start, fresh, winner)
        for fresh, beaten in zip(start.fighters, end.fighters, strict=True)
        if beaten.bonuses and beaten.side != end.winning_side
    )


def played_out(fight: Fight, depth: int) -> Fight:
    """Play until the end, or until a position repeats, which with no dice it would for ever."""
    seen = set()
    for _ in range(MOST_MOVES * len(fight.fighters)):
        position = replace(fight, rotation=0, seconds=0)
        if fight.over or position in seen:
            break
        seen.add(position)
        fight, _ = apply(fight, best_move(fight, depth))
    return fight


@lru_cache(maxsize=64)
def rehearsal(characters: tuple[Character, ...], free_pairing: bool, order: TurnOrder) -> Fight:
    """The end of a fight of any size, or where it stalls, with nobody looking ahead."""
    return played_out(opening(characters, free_pairing, order), depth=1)
