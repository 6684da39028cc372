"""A character as it enters a fight, with the keys that it has in a record."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import Field

from board.records import Count, Flag, Name, Positive, Whole
from board.referee import counted

Ability = Literal["mind", "body", "soul"]
Allows = Literal["all", "simple", "none"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
LOOSEST_FIRST: tuple[Allows, ...] = get_args(Allows)


@dataclass(frozen=True, kw_only=True)
class Modifier:
    name: Name  # its source
    ability: Ability
    amount: Whole
    when: Literal["always", "attacking", "defending"] = "always"
    optional: Flag = False

    def __post_init__(self) -> None:
        if self.optional and self.when == "defending":
            raise ValueError(f"Only an actor picks modifiers, so {self.name} cannot be optional")

    @property
    def effect(self) -> str:
        when = "" if self.when == "always" else f" when {self.when}"
        picked = ", if picked" if self.optional else ""
        return f"{self.amount:+} {self.ability.title()}{when}{picked}".replace("-", "−")

    def __str__(self) -> str:
        return f"{self.name}: {self.effect}"


@dataclass(frozen=True, kw_only=True)
class Reaction:
    name: Name
    ability: Ability
    amount: Positive
    skill_cost: Count = 0


@dataclass(frozen=True, kw_only=True)
class StateScore:
    name: Name
    amount: Whole


@dataclass(frozen=True, kw_only=True)
class State:
    name: Name
    allows: Allows = "all"
    stacks: Flag = False
    turns: Positive | None = None  # while it is held, the turns left
    modifiers: tuple[Modifier, ...] = ()
    scores: tuple[StateScore, ...] = ()
    escape: Ability | None = None  # clashed against the first of `scores`

    def __post_init__(self) -> None:
        if self.escape and not self.scores:
            raise ValueError(f"{self.name} needs a score for an escape to clash against")

    @property
    def effect(self) -> str:
        limit = {"all": "", "simple": "Simple Actions only", "none": "no actions"}[self.allows]
        parts = [
            limit,
            *(modifier.effect for modifier in self.modifiers),
            *(f"{score.name} {score.amount}" for score in self.scores),
            f"escape with {self.escape.title()}" if self.escape else "",
            "stacks" if self.stacks else "",
            counted(self.turns, "turn") if self.turns else "until it is left",
        ]
        return ", ".join(filter(None, parts))


@dataclass(frozen=True, kw_only=True)
class ListedMove:
    """A named Move Action. One with no pair of scores challenges nobody."""

    name: Name
    with_: Annotated[Ability | None, Field(alias="with")] = None
    against: Ability | None = None
    bonus: Whole = 0
    skill_cost: Count = 0
    damage: Flag = False
    inflicts: State | None = None
    surprise: Flag = False  # `inflicts` applies before the clash, whatever the result
    requires: Name | None = None  # a state that the actor must hold, and gives up
    enters: State | None = None
    targets: Positive = 1  # the most that its clash is against
    # These three are for an ally, and the first two for the actor too.
    restores: Count = 0  # Integrity
    helps: Count = 0  # is added to their next clash
    guards: Flag = False  # the actor takes the next attack that is meant for them
    uses_up: Name | None = None  # an item, so the move is made only once

    def __post_init__(self) -> None:
        if (self.with_ is None) != (self.against is None):
            raise ValueError(f"{self.name} needs both scores of a clash, or neither")
        if self.with_ is None and (self.damage or self.inflicts):
            raise ValueError(f"{self.name} needs a clash to affect anyone else")
        if self.with_ and self.is_for_an_ally:
            raise ValueError(f"{self.name} cannot both clash and help")
        if (self.restores or self.targets > 1) and not (self.skill_cost or self.uses_up):
            raise ValueError(f"{self.name} must cost Skill Points or an item")

    @property
    def is_for_an_ally(self) -> bool:
        return bool(self.restores or self.helps or self.guards)

    @property
    def effect(self) -> str:
        parts = []
        if self.with_ and self.against:
            bonus = f" {self.bonus:+}" if self.bonus else ""
            parts.append(f"{self.with_.title()}{bonus} against {self.against.title()}")
        if self.requires:
            parts.append(f"only from {self.requires}")
        if self.damage:
            parts.append("deals damage")
        if self.inflicts:
            verb = "catches" if self.surprise else "leaves"
            parts.append(f"{verb} them {self.inflicts.name} ({self.inflicts.effect})")
        if self.enters:
            parts.append(f"makes you {self.enters.name} ({self.enters.effect})")
        others = {
            f"up to {self.targets} targets": self.targets > 1,
            f"restores {self.restores} Integrity": self.restores,
            f"+{self.helps} to their next clash": self.helps,
            "you take the next attack meant for an ally": self.guards,
            counted(self.skill_cost, "Skill Point"): self.skill_cost,
            "is used up": self.uses_up,
        }
        return ", ".join([*parts, *(words for words, applies in others.items() if applies)])


@dataclass(frozen=True, kw_only=True)
class Character:
    name: Name
    side: Whole
    mind: Count
    body: Count
    soul: Count
    natural_integrity: Positive
    integrity: Whole | None = None  # Natural Integrity if left out
    skill_points: Count = 0
    ranking: Count = 0
    priority: Whole | None = None  # Mind if left out
    modifiers: tuple[Modifier, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    listed_moves: tuple[ListedMove, ...] = ()
    second_move: Flag = False
    states: tuple[State, ...] = ()

    def __post_init__(self) -> None:
        natural = self.natural_integrity
        if self.integrity is not None and not -natural < self.integrity <= natural:
            raise ValueError(
                f"{self.name} must open with Integrity above {-natural} and at most {natural}"
            )

    def score(self, ability: Ability) -> int:
        return {"mind": self.mind, "body": self.body, "soul": self.soul}[ability]
