"""A clash outside a fight. It works like a fight's harmless clash, without turns."""

from dataclasses import replace

from board.referee import Refusal
from gank.rules import actions, legality, moves
from gank.rules.character import Character, Reaction
from gank.rules.clash import Clash, between
from gank.rules.fight import opening
from gank.rules.outcome import Outcome


def clash(
    actor: Character, target: Character, move: moves.HarmlessClash, *, free_pairing: bool
) -> Clash:
    """Build the clash. Raise a Refusal if a fight would refuse it."""
    if actor.name == target.name:
        raise Refusal("A clash needs somebody else as its target.")
    fight = replace(opening((actor, target), free_pairing), turn=actor.name)
    legality.check(fight, move)
    ours, theirs = fight.fighters
    return between(ours, theirs, move.with_, move.against, move.using, deals_damage=False)


def outcome(it: Clash, reaction: Reaction | None = None) -> Outcome:
    notes = [f"{it.actor} challenges {it.target}"]
    if reaction:
        it = it.answered(reaction)
        notes.append(f"{it.target} reacts with {reaction.name}")
    lines = (*notes, *actions.totals(it))
    return Outcome(headline=str(it), lead=actions.gist(it), lines=lines, clash=it.result)
