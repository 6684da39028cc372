"""A character in the middle of a fight."""

from dataclasses import dataclass, replace
from typing import Literal

from board.records import LARGEST_NUMBER
from gank.rules.character import (
    LOOSEST_FIRST,
    Ability,
    Allows,
    Character,
    Modifier,
    State,
    StateScore,
)


@dataclass(frozen=True)
class MoveAction:
    name: str
    is_attack: bool


@dataclass(frozen=True, kw_only=True)
class Fighter:
    character: Character
    integrity: int
    skill_points: int
    priority: int
    modifiers: tuple[Modifier, ...]
    states: tuple[State, ...]  # oldest first; Exhausted is read from Integrity instead
    # Entered during its current turn, which does not count towards their duration.
    fresh_states: tuple[str, ...] = ()
    arriving: bool = False  # a newcomer, until the Rotation ends
    left: Literal["yielded", "removed", "fled"] | None = None
    extra_action_used: bool = False  # in this Rotation
    owes_turn: bool = False  # it has reacted, so its next turn has no Move Action
    timeouts: int = 0  # in a row
    clashed_with: tuple[Ability, ...] = ()  # a feat earns its point in one of these
    made: tuple[MoveAction, ...] = ()  # in this turn
    bonuses: tuple[StateScore, ...] = ()  # for its next clash, as from Aim
    guarding: str | None = None
    used_up: tuple[str, ...] = ()  # the names of listed moves

    @classmethod
    def entering(cls, character: Character) -> "Fighter":
        integrity, priority = character.integrity, character.priority
        return cls(
            character=character,
            integrity=character.natural_integrity if integrity is None else integrity,
            skill_points=character.skill_points,
            priority=character.mind if priority is None else priority,
            modifiers=character.modifiers,
            states=character.states,
        )

    @property
    def name(self) -> str:
        return self.character.name

    @property
    def side(self) -> int:
        return self.character.side

    @property
    def exhausted(self) -> bool:
        return self.integrity <= 0

    @property
    def absolution(self) -> bool:
        return self.integrity <= -self.character.natural_integrity

    @property
    def out(self) -> bool:
        return self.absolution or self.left is not None

    @property
    def condition(self) -> str:
        """What players are told in place of Integrity, when its numbers are hidden."""
        return ("Exhausted", "badly hurt", "hurt", "unhurt")[self.condition_in_thirds]

    @property
    def condition_in_thirds(self) -> int:
        left, natural = self.integrity, self.character.natural_integrity
        return sum((left > 0, 2 * left > natural, left == natural))

    @property
    def strictest_state(self) -> State | None:
        """The state that limits it most, Exhausted included, or None if nothing does."""
        limits = [state for state in self.states if state.allows != "all"]
        if self.exhausted:
            limits.insert(0, State(name="Exhausted", allows="simple"))
        return max(limits, key=lambda state: LOOSEST_FIRST.index(state.allows), default=None)

    @property
    def allows(self) -> Allows:
        return self.strictest_state.allows if self.strictest_state else "all"

    @property
    def all_modifiers(self) -> tuple[Modifier, ...]:
        return (*self.modifiers, *(each for state in self.states for each in state.modifiers))

    def held(self, name: str) -> State | None:
        return next((state for state in self.states if state.name == name), None)

    def with_integrity(self, integrity: int) -> "Fighter":
        """Integrity stays between Absolution and Natural Integrity."""
        natural = self.character.natural_integrity
        return replace(self, integrity=max(-natural, min(integrity, natural)))

    def in_state(self, state: State, on_own_turn: bool) -> "Fighter":
        """Enter a state, ending one of the same name, and any other unless either stacks."""
        kept = [s for s in self.states if s.name != state.name and (s.stacks or state.stacks)]
        fresh = (*self.fresh_states, state.name) if on_own_turn else self.fresh_states
        return replace(self, states=(*kept, state), fresh_states=fresh)

    def without_state(self, name: str) -> "Fighter":
        return replace(self, states=tuple(state for state in self.states if state.name != name))

    def with_bonus(self, name: str, amount: int) -> "Fighter":
        amounts = {each.name: each.amount for each in self.bonuses}
        amounts[name] = min(amounts.get(name, 0) + amount, LARGEST_NUMBER)
        return replace(
            self, bonuses=tuple(StateScore(name=n, amount=a) for n, a in amounts.items())
        )

    def having_clashed(self, ability: Ability) -> "Fighter":
        return replace(self, clashed_with=tuple(dict.fromkeys((*self.clashed_with, ability))))

    def after_its_turn(self) -> "Fighter":
        states = []
        for state in self.states:
            if state.turns is None or state.name in self.fresh_states:
                states.append(state)
            elif state.turns > 1:
                states.append(replace(state, turns=state.turns - 1))
        return replace(self, states=tuple(states), fresh_states=(), owes_turn=False, made=())
