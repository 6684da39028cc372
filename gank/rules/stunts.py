"""A stunt: a player's own idea, which is played as ordinary moves once it is accepted."""

from dataclasses import dataclass
from typing import Literal

from board.records import Codec
from gank.rules import engine, moves
from gank.rules.character import Ability, Modifier, State
from gank.rules.fight import Fight
from gank.rules.options import helpful_modifiers

SITUATION = "for the situation"


@dataclass(frozen=True, kw_only=True)
class Consequence:
    """What a stunt, or a challenge in a scene, does to somebody."""

    kind: Literal["nothing", "damage", "heal", "state", "modifier", "leave"] = "nothing"
    amount: int = 0
    state: State | None = None
    modifier: Modifier | None = None

    def __str__(self) -> str:
        return {
            "nothing": "only what the story says",
            "damage": f"{self.amount} damage",
            "heal": f"{self.amount} Integrity restored",
            "state": self.state.name if self.state else "",
            "modifier": self.modifier.effect if self.modifier else "",
            "leave": "they leave",
        }[self.kind]


@dataclass(frozen=True, kw_only=True)
class Stunt:
    actor: str
    target: str
    scores: tuple[Ability, Ability] | None = None  # of its clash, if it has one
    modifier: int = 0  # to the actor's score in that clash, from the narrator
    consequence: Consequence

    def __str__(self) -> str:
        if self.scores is None:
            return f"No clash. For {self.target}: {self.consequence}"
        ours, theirs = (score.title() for score in self.scores)
        ours += f" {self.modifier:+}".replace("-", "−") if self.modifier else ""
        return f"{ours} against {self.target}’s {theirs}. On a success: {self.consequence}"


STUNT: Codec[Stunt] = Codec(Stunt)


def as_moves(fight: Fight, stunt: Stunt) -> list[moves.Move]:
    """Raise a Refusal if it is illegal. It is a surprise, so its target cannot react."""
    if stunt.scores is None:
        played: list[moves.Move] = [moves.Unopposed(by=stunt.actor)]
        engine.apply(fight, played[0])
        return played + _consequence(stunt)
    (with_, against), using = stunt.scores, helpful_modifiers(fight.fighter(stunt.actor))
    clash = moves.HarmlessClash(
        by=stunt.actor, target=stunt.target, with_=with_, against=against, using=using
    )
    played = [clash]
    if stunt.modifier:
        modifier = Modifier(name=SITUATION, ability=with_, amount=stunt.modifier)
        played.insert(0, moves.AddModifier(target=stunt.actor, modifier=modifier))
    for move in played:
        fight, outcome = engine.apply(fight, move)
    if outcome.clash is None:
        played.append(moves.Allow(by=stunt.target))
        outcome = engine.apply(fight, played[-1])[1]
    if stunt.modifier:
        played.append(moves.LiftModifier(target=stunt.actor, name=SITUATION))
    succeeds = outcome.clashes[-1].clash_over
    return played + _consequence(stunt) if succeeds else played


def is_situation(move: moves.Move) -> bool:
    """Whether the move only adds or lifts the narrator's modifier to a stunt's clash."""
    if isinstance(move, moves.AddModifier):
        return move.modifier.name == SITUATION
    return isinstance(move, moves.LiftModifier) and move.name == SITUATION


def _consequence(stunt: Stunt) -> list[moves.Move]:
    it, target = stunt.consequence, stunt.target
    if it.state:
        return [moves.EnterState(target=target, state=it.state)]
    if it.modifier:
        return [moves.AddModifier(target=target, modifier=it.modifier)]
    if it.kind in ("damage", "heal"):
        return [
            (moves.Damage if it.kind == "damage" else moves.Heal)(target=target, amount=it.amount)
        ]
    return [moves.Yield(by=target)] if it.kind == "leave" else []
