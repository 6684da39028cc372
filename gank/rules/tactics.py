"""A minimax player, for the practice opponent, for forecasts and for the cast's suggested moves."""

from collections.abc import Iterator
from dataclasses import replace

from gank.rules import moves
from gank.rules.actions import AIM
from gank.rules.character import ListedMove
from gank.rules.clash import Clash, best_reaction, between, pairings
from gank.rules.engine import apply
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.legality import why_not
from gank.rules.options import helpful_modifiers

VICTORY = 1_000_000


def best_move(fight: Fight, depth: int, name: str = "") -> moves.PlayerMove:
    """Return the best move for this fighter, or whoever must act, looking `depth` moves ahead."""
    assert fight.to_act
    actor = fight.fighter(name or fight.to_act)
    candidates = _candidate_moves(fight, actor)
    aim = moves.Assist(by=actor.name)
    may_aim = not isinstance(candidates[0], moves.End) and why_not(fight, aim) is None
    best = max(candidates, key=lambda it: _evaluate(apply(fight, it)[0], actor.side, depth - 1))
    return aim if may_aim and _is_worth_aiming(fight, actor, best) else best


def likely_result(fight: Fight, move: moves.PlayerMove) -> tuple[int, str]:
    """Return the damage that a legal move deals, and any state that it causes, with no Reaction."""
    after, outcome = apply(fight, move)
    waiting = [clash for clash in after.pending if clash.actor == move.by]
    new_states = [
        state.name
        for each in after.fighters
        for state in each.states
        if not fight.fighter(each.name).held(state.name)
    ]
    new_states += [it.inflicts.name for it in waiting if it.inflicts and it.result.clash_over]
    results = [*outcome.clashes, *(clash.result for clash in waiting)]
    return sum(each.damage for each in results), next(iter(new_states), "")


def best_attack(fight: Fight, actor: Fighter, target: Fighter) -> moves.Attack:
    """With the scores that deal the most, if the target reacts as well as it can."""
    using = helpful_modifiers(actor)
    clashes = (
        between(actor, target, with_, against, using, deals_damage=True)
        for with_, against in pairings(fight.free_pairing)
    )
    best = max(clashes, key=lambda clash: _after_reaction(target, clash).margin)
    return moves.Attack(
        by=actor.name, target=target.name, with_=best.with_, against=best.against, using=using
    )


def _after_reaction(target: Fighter, clash: Clash) -> Clash:
    return clash.answered(reaction) if (reaction := best_reaction(target, clash)) else clash


def best_damage(fight: Fight, actor: Fighter, target: Fighter) -> int:
    attack = best_attack(fight, actor, target)
    clash = between(actor, target, attack.with_, attack.against, attack.using, deals_damage=True)
    return _after_reaction(target, clash).result.damage


def _targets(fight: Fight, actor: Fighter) -> list[Fighter]:
    """Opponents who can still fight come first, and among them whoever would fall soonest."""

    def attacks_needed(target: Fighter) -> tuple[bool, float]:
        return target.exhausted, abs(target.integrity) / (best_damage(fight, actor, target) or 0.01)

    opponents = fight.opponents(actor)
    return sorted(opponents, key=attacks_needed) if len(opponents) > 1 else opponents


def _is_worth_aiming(fight: Fight, actor: Fighter, otherwise: moves.PlayerMove) -> bool:
    """Whether one more turn of aiming deals more damage for each turn spent."""
    target = _targets(fight, actor)[0]
    if not isinstance(otherwise, moves.Attack):
        return False
    now, then = (best_damage(fight, it, target) for it in (actor, actor.with_bonus("Aim", AIM)))
    turns = 1 + sum(bonus.amount for bonus in actor.bonuses if bonus.name == "Aim") / AIM
    return not now or (now < target.integrity and then / (turns + 1) > now / turns)


def _candidate_moves(fight: Fight, actor: Fighter) -> list[moves.PlayerMove]:
    name = actor.name
    if name in fight.asked:
        answers: list[moves.PlayerMove] = [moves.Allow(by=name)]
        answers[:0] = [moves.React(by=name, reaction=it.name) for it in actor.character.reactions]
        return [it for it in answers if why_not(fight, it) is None]
    if why_not(fight, moves.End(by=name)) is None:
        return [moves.End(by=name)]
    targets = _targets(fight, actor)
    options: list[moves.PlayerMove] = [best_attack(fight, actor, targets[0])]
    for listed in actor.character.listed_moves:
        options += _uses_of(fight, actor, listed, targets)
    options += [moves.Escape(by=name, name=state.name) for state in actor.states]
    return [it for it in (*options, moves.Pass(by=name)) if why_not(fight, it) is None]


def _uses_of(
    fight: Fight, actor: Fighter, listed: ListedMove, targets: list[Fighter]
) -> Iterator[moves.Listed]:
    move = moves.Listed(by=actor.name, move=listed.name, using=helpful_modifiers(actor))
    if listed.with_:
        first, *more = (each.name for each in targets[: listed.targets])
        yield replace(move, target=first, more_targets=tuple(more))
    elif listed.restores:
        worst = min((actor, *fight.allies(actor)), key=lambda each: each.integrity)
        yield replace(move, target=worst.name)
    elif not listed.is_for_an_ally:
        yield move


def _evaluate(fight: Fight, side: int, depth: int) -> float:
    if fight.to_act is None:
        return (VICTORY + depth) * (1 if fight.winning_side == side else -1)
    if depth <= 0 and len(fight.pending) > 1:  # trying every set of answers would take too long
        return _evaluate(apply(fight, moves.Allow(by=fight.to_act))[0], side, depth)
    if depth <= 0 and not fight.waiting:
        return sum(
            (max(each.integrity, 0) + each.skill_points / 10) * (1 if each.side == side else -1)
            for each in fight.still_in
        )
    actor = fight.fighter(fight.to_act)
    pick = max if actor.side == side else min
    return pick(
        _evaluate(apply(fight, move)[0], side, depth - 1) for move in _candidate_moves(fight, actor)
    )
