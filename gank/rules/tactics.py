"""A minimax player, for the practice opponent and for forecasts."""

from dataclasses import replace

from gank.rules import moves
from gank.rules.engine import apply
from gank.rules.fight import Fight
from gank.rules.options import helpful_modifiers, legal_moves

VICTORY = 1_000_000


def best_move(fight: Fight, depth: int) -> moves.PlayerMove:
    """Return the best move for whoever must act, looking `depth` moves ahead."""
    assert fight.to_act
    side = fight.fighter(fight.to_act).side
    return max(
        _candidate_moves(fight), key=lambda move: _evaluate(apply(fight, move)[0], side, depth - 1)
    )


def likely_result(fight: Fight, move: moves.PlayerMove) -> tuple[int, str]:
    """Return the damage that a legal move deals, and any state that it causes, with no Reaction."""
    after, outcome = apply(fight, move)
    if after.waiting:
        after, outcome = apply(after, moves.Allow(by=after.waiting.target))
    new_states = (
        state.name
        for each in after.fighters
        for state in each.states
        if not fight.fighter(each.name).held(state.name)
    )
    return outcome.clash.damage if outcome.clash else 0, next(new_states, "")


def _candidate_moves(fight: Fight) -> list[moves.PlayerMove]:
    assert fight.to_act
    actor = fight.fighter(fight.to_act)
    foes = {None, *(each.name for each in fight.opponents(actor))}
    sensible: list[moves.PlayerMove] = []
    for move in legal_moves(fight, actor.name):
        if isinstance(move, moves.End):
            return [move]
        if isinstance(move, moves.Attack | moves.Listed) and move.target in foes:
            sensible.append(replace(move, using=helpful_modifiers(actor)))
        elif isinstance(move, moves.Escape | moves.React | moves.Allow | moves.Pass):
            sensible.append(move)
    return sensible


def _evaluate(fight: Fight, side: int, depth: int) -> float:
    if fight.to_act is None:
        return (VICTORY + depth) * (1 if fight.winning_side == side else -1)
    if depth <= 0 and not fight.waiting:
        return sum(
            (max(each.integrity, 0) + each.skill_points / 10) * (1 if each.side == side else -1)
            for each in fight.still_in
        )
    pick = max if fight.fighter(fight.to_act).side == side else min
    return pick(
        _evaluate(apply(fight, move)[0], side, depth - 1) for move in _candidate_moves(fight)
    )
