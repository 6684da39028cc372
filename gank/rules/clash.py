"""One score against another, each with its modifiers."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import product

from board.referee import figure
from gank.rules.character import ABILITIES, Ability, Reaction, State
from gank.rules.fighter import Fighter

CLASH_OVER_PER_DAMAGE = 10


@dataclass(frozen=True)
class Term:
    name: str
    amount: int


@dataclass(frozen=True)
class Sum:
    score: Term
    modifiers: tuple[Term, ...] = ()

    @property
    def total(self) -> int:
        return self.score.amount + sum(term.amount for term in self.modifiers)

    def plus(self, name: str, amount: int) -> "Sum":
        return Sum(self.score, (*self.modifiers, Term(name, amount))) if amount else self

    def __str__(self) -> str:
        terms = (
            f" {'−' if t.amount < 0 else '+'} {abs(t.amount)} {t.name}" for t in self.modifiers
        )
        return f"{self.score.name} {figure(self.score.amount)}{''.join(terms)}"


@dataclass(frozen=True, kw_only=True)
class Result:
    clash_over: int
    clash_under: int
    damage: int  # before Integrity is limited at Absolution


@dataclass(frozen=True, kw_only=True)
class Clash:
    actor: str
    target: str
    with_: Ability
    against: Ability
    offence: Sum
    defence: Sum
    deals_damage: bool
    inflicts: State | None = None

    @property
    def margin(self) -> int:
        return self.offence.total - self.defence.total

    @property
    def result(self) -> Result:
        over = max(self.margin, 0)
        damage = math.ceil(over / CLASH_OVER_PER_DAMAGE) if self.deals_damage else 0
        return Result(clash_over=over, clash_under=max(-self.margin, 0), damage=damage)

    @property
    def harm(self) -> tuple[int, bool]:
        """A sort key for how bad the result is for the defender: damage, then success."""
        return self.result.damage, self.result.clash_over > 0

    def answered(self, reaction: Reaction) -> "Clash":
        return replace(self, defence=self.defence.plus(reaction.name, reaction.amount))

    def __str__(self) -> str:
        result = self.result
        if result.clash_over:
            margin = f"over by {result.clash_over}"
        else:
            margin = f"under by {result.clash_under}" if result.clash_under else "a tie"
        damage = f", {result.damage or 'no'} damage" if self.deals_damage else ""
        return f"{self.offence} against {self.defence}: {margin}{damage}"

    def sums(self, hidden: Collection[str]) -> str:
        """Both sums, except that of a fighter whose numbers are hidden."""
        ours = f"{self.actor}’s {self.with_.title()}" if self.actor in hidden else self.offence
        theirs = (
            f"{self.target}’s {self.against.title()}" if self.target in hidden else self.defence
        )
        return f"{ours} against {theirs}"

    def describe(self, hidden: Collection[str]) -> str:
        if self.actor not in hidden and self.target not in hidden:
            return str(self)
        if self.deals_damage:
            return f"{self.sums(hidden)}: {self.result.damage or 'no'} damage"
        return f"{self.sums(hidden)}: {'succeeds' if self.result.clash_over else 'fails'}"


def between(
    actor: Fighter,
    target: Fighter,
    with_: Ability,
    against: Ability,
    using: tuple[str, ...],
    *,
    deals_damage: bool,
) -> Clash:
    return Clash(
        actor=actor.name,
        target=target.name,
        with_=with_,
        against=against,
        offence=offence(actor, with_, using),
        defence=defence(target, against),
        deals_damage=deals_damage,
    )


def pairings(free_pairing: bool) -> list[tuple[Ability, Ability]]:
    """Return each pair of an actor's score and a target's score that may clash."""
    return [(a, b) for a, b in product(ABILITIES, ABILITIES) if free_pairing or a == b]


def offence(actor: Fighter, ability: Ability, using: tuple[str, ...]) -> Sum:
    """An optional modifier counts only when the actor picks it."""
    total = _sum(actor, ability, "attacking", using)
    for bonus in actor.bonuses:
        total = total.plus(bonus.name, bonus.amount)
    return total


def defence(target: Fighter, ability: Ability) -> Sum:
    return _sum(target, ability, "defending", ())


def _sum(fighter: Fighter, ability: Ability, when: str, using: tuple[str, ...]) -> Sum:
    return Sum(
        Term(ability.title(), fighter.character.score(ability)),
        tuple(
            Term(modifier.name, modifier.amount)
            for modifier in fighter.all_modifiers
            if modifier.ability == ability
            and modifier.when in ("always", when)
            and (not modifier.optional or modifier.name in using)
        ),
    )


def available_reactions(defender: Fighter, clash: Clash) -> list[Reaction]:
    """Return the Reactions for this score that the defender may make now and can pay for."""
    if defender.allows != "all" or defender.extra_action_used:
        return []
    return [
        reaction
        for reaction in defender.character.reactions
        if reaction.ability == clash.against and reaction.skill_cost <= defender.skill_points
    ]


def useful_reactions(defender: Fighter, clash: Clash) -> list[Reaction]:
    """Return the available Reactions that would change the result."""
    available = available_reactions(defender, clash)
    return [each for each in available if clash.answered(each).harm < clash.harm]


def best_reaction(defender: Fighter, clash: Clash) -> Reaction | None:
    """Return the cheapest of the most helpful Reactions, or None if none changes the result."""
    useful = useful_reactions(defender, clash)
    return min(useful, key=lambda each: (clash.answered(each).harm, each.skill_cost), default=None)
