"""The moves of a fight, with the keys that they have in its record."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from board.records import Name, Positive, Whole
from gank.rules.character import Ability, Character, Modifier, State


@dataclass(frozen=True, kw_only=True)
class FreeForm:
    by: Name
    target: Name
    with_: Annotated[Ability, Field(alias="with")]
    against: Ability
    using: tuple[Name, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Attack(FreeForm):
    type: Literal["attack"] = "attack"


@dataclass(frozen=True, kw_only=True)
class HarmlessClash(FreeForm):
    type: Literal["clash"] = "clash"
    inflicts: State | None = None


@dataclass(frozen=True, kw_only=True)
class Listed:
    type: Literal["listed"] = "listed"
    by: Name
    move: Name
    target: Name | None = None
    more_targets: tuple[Name, ...] = ()
    using: tuple[Name, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Assist:
    """A whole turn spent on an ally's next clash. With no target it is Aim, for one's own."""

    type: Literal["assist"] = "assist"
    by: Name
    target: Name | None = None


@dataclass(frozen=True, kw_only=True)
class Flee:
    type: Literal["flee"] = "flee"
    by: Name
    with_: Annotated[Ability, Field(alias="with")]
    using: tuple[Name, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Escape:
    type: Literal["escape"] = "escape"
    by: Name
    name: Name
    using: tuple[Name, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Unopposed:
    """A Move Action that challenges nobody."""

    type: Literal["move"] = "move"
    by: Name


@dataclass(frozen=True, kw_only=True)
class Simple:
    type: Literal["simple"] = "simple"
    by: Name


@dataclass(frozen=True, kw_only=True)
class Pass:
    type: Literal["pass"] = "pass"
    by: Name


@dataclass(frozen=True, kw_only=True)
class React:
    type: Literal["react"] = "react"
    by: Name
    reaction: Name
    actor: Name | None = None  # whose clash it answers, if several wait. By default the first


@dataclass(frozen=True, kw_only=True)
class Allow:
    type: Literal["allow"] = "allow"
    by: Name


@dataclass(frozen=True, kw_only=True)
class Yield:
    type: Literal["yield"] = "yield"
    by: Name


@dataclass(frozen=True, kw_only=True)
class End:
    type: Literal["end"] = "end"
    by: Name


@dataclass(frozen=True, kw_only=True)
class Draw:
    """A draw. With `by`, it is called by one fighter once all are Exhausted."""

    type: Literal["draw"] = "draw"
    by: Name | None = None


@dataclass(frozen=True, kw_only=True)
class Victory:
    """A narrator ends the fight, and names the side that wins."""

    type: Literal["victory"] = "victory"
    side: Whole


@dataclass(frozen=True, kw_only=True)
class Void:
    """The fight counts for nothing. This is the only move allowed after the end."""

    type: Literal["void"] = "void"


@dataclass(frozen=True, kw_only=True)
class Timeout:
    type: Literal["timeout"] = "timeout"


@dataclass(frozen=True, kw_only=True)
class Join:
    type: Literal["join"] = "join"
    character: Character


@dataclass(frozen=True, kw_only=True)
class Remove:
    type: Literal["remove"] = "remove"
    target: Name


@dataclass(frozen=True, kw_only=True)
class SetPriority:
    type: Literal["set_priority"] = "set_priority"
    target: Name
    priority: Whole


@dataclass(frozen=True, kw_only=True)
class EnterState:
    type: Literal["enter_state"] = "enter_state"
    target: Name
    state: State


@dataclass(frozen=True, kw_only=True)
class LeaveState:
    type: Literal["leave_state"] = "leave_state"
    target: Name
    name: Name


@dataclass(frozen=True, kw_only=True)
class AddModifier:
    type: Literal["add_modifier"] = "add_modifier"
    target: Name
    modifier: Modifier


@dataclass(frozen=True, kw_only=True)
class LiftModifier:
    type: Literal["lift_modifier"] = "lift_modifier"
    target: Name
    name: Name


@dataclass(frozen=True, kw_only=True)
class Damage:
    type: Literal["damage"] = "damage"
    target: Name
    amount: Positive


@dataclass(frozen=True, kw_only=True)
class Heal:
    type: Literal["heal"] = "heal"
    target: Name
    amount: Positive


AnyMoveAction = Attack | HarmlessClash | Listed | Escape | Unopposed | Assist | Flee
Narration = SetPriority | EnterState | LeaveState | AddModifier | LiftModifier | Damage | Heal
PlayerMove = AnyMoveAction | Simple | Pass | React | Allow | Yield | End | Draw
Move = Annotated[
    PlayerMove | Narration | Timeout | Join | Remove | Victory | Void, Field(discriminator="type")
]
