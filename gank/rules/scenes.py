"""Clashes outside a fight: between two characters, or against a narrator's challenge."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from board.records import Codec
from board.referee import Refusal, figure, signed
from gank.rules import answers, legality, moves
from gank.rules.actions import ASSIST
from gank.rules.character import Ability, Character, Reaction, State
from gank.rules.clash import Clash, Sum, Term, between, offence
from gank.rules.fight import opening
from gank.rules.fighter import Fighter
from gank.rules.options import helpful_modifiers
from gank.rules.outcome import Outcome
from gank.rules.stunts import Consequence


def clash(
    actor: Character, target: Character, move: moves.HarmlessClash, *, free_pairing: bool
) -> Clash:
    """Build the clash. Raise a Refusal if a fight would refuse it."""
    if actor.name == target.name:
        raise Refusal("A clash needs somebody else as its target.")
    fight = replace(opening((actor, target), free_pairing), may_act=(actor.name,))
    legality.check(fight, move)
    ours, theirs = fight.fighters
    return between(ours, theirs, move.with_, move.against, move.using, deals_damage=False)


def outcome(it: Clash, reaction: Reaction | None = None, hidden: Collection[str] = ()) -> Outcome:
    notes = [f"{it.actor} challenges {it.target}"]
    if reaction:
        it = it.answered(reaction)
        notes.append(f"{it.target} reacts with {reaction.name}")
    return answers.outcome([it], [], [*notes, *answers.totals(it, hidden)], hidden)


@dataclass(frozen=True, kw_only=True)
class Challenge:
    """A number that a narrator sets for characters to beat."""

    ability: Ability
    number: int
    is_hidden: bool = False
    modifier: int = 0  # for the situation
    success: Consequence
    failure: Consequence

    def __str__(self) -> str:
        number = "a hidden number" if self.is_hidden else figure(self.number)
        situation = f" {signed(self.modifier)}" if self.modifier else ""
        return f"{self.ability.title()}{situation} against {number}"


CHALLENGE: Codec[Challenge] = Codec(Challenge)


def own_sum(character: Character, challenge: Challenge, helpers: int) -> Sum:
    fighter = Fighter.entering(character)
    total = offence(fighter, challenge.ability, helpful_modifiers(fighter))
    return total.plus("for the situation", challenge.modifier).plus("Assist", ASSIST * helpers)


def face(character: Character, challenge: Challenge, helpers: int) -> tuple[Outcome, Consequence]:
    it = Clash(
        actor=character.name,
        target="",
        with_=challenge.ability,
        against=challenge.ability,
        offence=own_sum(character, challenge, helpers),
        defence=Sum(Term("difficulty", challenge.number)),
        deals_damage=False,
    )
    succeeds = bool(it.result.clash_over)
    consequence = challenge.success if succeeds else challenge.failure
    lead = f"{character.name} {'succeeds' if succeeds else 'fails'}"
    lead += "" if consequence.kind == "nothing" else f": {consequence}"
    headline = f"{it.offence} against a hidden number" if challenge.is_hidden else str(it)
    return Outcome(headline=headline, lead=lead), consequence


def after(character: Character, consequence: Consequence) -> Fighter:
    """Outside a fight, damage stops short of Absolution, and a modifier lasts as a state."""
    fighter, change = Fighter.entering(character), consequence.amount
    if consequence.kind in ("damage", "heal"):
        integrity = fighter.integrity + (change if consequence.kind == "heal" else -change)
        return fighter.with_integrity(max(integrity, 1 - character.natural_integrity))
    if modifier := consequence.modifier:
        state = State(name=modifier.effect, stacks=True, modifiers=(modifier,))
        return fighter.in_state(state, on_own_turn=False)
    return fighter.in_state(consequence.state, on_own_turn=False) if consequence.state else fighter
