"""What a fighter could do now."""

from dataclasses import replace
from itertools import product

from gank.rules import moves
from gank.rules.character import ABILITIES, Character
from gank.rules.clash import defence, offence, pairings
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.legality import why_not


def legal_moves(fight: Fight, name: str) -> list[moves.PlayerMove]:
    """Every move open to this fighter, without the optional modifiers and further targets."""
    fighter = fight.fighter(name)
    targets = [other.name for other in fight.still_in if other.name != name]
    options: list[moves.PlayerMove] = [
        kind(by=name, target=target, with_=with_, against=against)
        for kind in (moves.Attack, moves.HarmlessClash)
        for target, with_, against in product(targets, ABILITIES, ABILITIES)
    ]
    options += [
        moves.Listed(by=name, move=listed.name, target=target)
        for listed, target in product(fighter.character.listed_moves, [*targets, name, None])
    ]
    options += [moves.Assist(by=name, target=target) for target in (None, *targets)]
    options += [moves.Flee(by=name, with_=ability) for ability in ABILITIES]
    options += [moves.Escape(by=name, name=state.name) for state in fighter.states]
    options += [moves.React(by=name, reaction=each.name) for each in fighter.character.reactions]
    plain = (moves.Allow, moves.Unopposed, moves.Simple, moves.Pass, moves.End, moves.Draw)
    options += [kind(by=name) for kind in (*plain, moves.Yield)]
    return [move for move in dict.fromkeys(options) if why_not(fight, move) is None]


def must_pass(fight: Fight, name: str) -> bool:
    """Return whether the fighter cannot act, and somebody will be able to if turns pass."""
    fighter = fight.fighter(name)
    escapes = (moves.Escape(by=fighter.name, name=state.name) for state in fighter.states)
    if fighter.allows != "none" or any(why_not(fight, each) is None for each in escapes):
        return False
    return any(
        each.allows != "none" or any(state.turns for state in each.states)
        for each in fight.still_in
    )


def as_players_know(fight: Fight) -> Fight:
    """The fight with stand-ins for hidden numbers, so that advice from it gives none away."""
    for name in fight.hidden:
        real = fight.fighter(name)
        blank = Character(name=name, side=real.side, mind=0, body=0, soul=0, natural_integrity=99)
        integrity = -99 if real.absolution else 0 if real.exhausted else 99
        fight = fight.with_fighter(
            replace(real, character=blank, integrity=integrity, modifiers=())
        )
    return fight


def helpful_modifiers(fighter: Fighter) -> tuple[str, ...]:
    return tuple(each.name for each in fighter.all_modifiers if each.optional and each.amount > 0)


def deadlocked(fight: Fight) -> bool:
    """Return whether nobody can damage an opponent as things stand."""
    return not fight.over and not any(
        _can_hurt(fight, actor, target)
        for actor in fight.still_in
        for target in fight.opponents(actor)
    )


def _can_hurt(fight: Fight, actor: Fighter, target: Fighter) -> bool:
    if actor.exhausted:
        return False
    attacks = [(a, b, 0) for a, b in pairings(fight.free_pairing)]
    attacks += [
        (listed.with_, listed.against, listed.bonus)
        for listed in actor.character.listed_moves
        if listed.damage and listed.with_ and listed.against
        if listed.skill_cost <= actor.skill_points
    ]
    using = helpful_modifiers(actor)
    return any(
        offence(actor, with_, using).total + bonus > defence(target, against).total
        for with_, against, bonus in attacks
    )
