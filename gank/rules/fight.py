"""A fight as it stands between two moves."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from board.referee import Refusal
from gank.rules.character import Character
from gank.rules.clash import Clash
from gank.rules.fighter import Fighter

TurnOrder = Literal["priority", "sides"]


@dataclass(frozen=True, kw_only=True)
class Fight:
    fighters: tuple[Fighter, ...]  # in order of joining
    free_pairing: bool
    turn_order: TurnOrder = "priority"
    rotation: int = 1
    seconds: int = 0  # of story time, one for each turn that has ended
    rotation_order: tuple[str, ...]  # with those who have left since it began
    may_act: tuple[str, ...] = ()  # those whose turn is under way. Empty once the fight is over
    pending: tuple[Clash, ...] = ()  # each waits for its target's answer
    winning_side: int | None = None
    # Outcomes do not give these fighters' numbers. It changes no result, and is not stored.
    hidden: Annotated[tuple[str, ...], Field(exclude=True)] = ()

    @property
    def over(self) -> bool:
        return not self.may_act

    @property
    def turn(self) -> str | None:
        return next(iter(self.may_act), None)

    @property
    def ready(self) -> list[str]:
        """Those who may act, and are not waiting for the answer to a clash of theirs."""
        return [name for name in self.may_act if all(it.actor != name for it in self.pending)]

    @property
    def waiting(self) -> Clash | None:
        return next(iter(self.pending), None)

    @property
    def asked(self) -> list[str]:
        """Those who may react."""
        return list(dict.fromkeys(clash.target for clash in self.pending))

    @property
    def still_in(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if not fighter.out and not fighter.arriving]

    @property
    def order(self) -> list[str]:
        return [name for name in self.rotation_order if not self.fighter(name).out]

    @property
    def waiting_for(self) -> str | None:
        return self.waiting.target if self.waiting else None

    @property
    def to_act(self) -> str | None:
        return self.waiting_for or self.turn

    @property
    def winners(self) -> list[str]:
        stayed = (each for each in self.fighters if not each.arriving and each.left != "fled")
        return [each.name for each in stayed if each.side == self.winning_side]

    def fighter(self, name: str) -> Fighter:
        for fighter in self.fighters:
            if fighter.name == name:
                return fighter
        raise Refusal(f"Nobody called {name} is in this fight.")

    def opponents(self, fighter: Fighter) -> list[Fighter]:
        return [other for other in self.still_in if other.side != fighter.side]

    def allies(self, fighter: Fighter) -> list[Fighter]:
        return [it for it in self.still_in if it.side == fighter.side and it.name != fighter.name]

    def acting_with(self, name: str) -> tuple[str, ...]:
        """This fighter, and those whose turns in this Rotation begin at the same time."""
        if self.turn_order == "priority":
            return (name,)
        side = self.fighter(name).side
        return tuple(each for each in self.rotation_order if self.fighter(each).side == side)

    def with_fighter(self, changed: Fighter) -> "Fight":
        fighters = tuple(changed if each.name == changed.name else each for each in self.fighters)
        return replace(self, fighters=fighters)


def new_rotation(fight: Fight) -> Fight:
    """Highest first, then by Ranking Score. The sort is stable, so joining breaks the last tie."""
    ranked = sorted(fight.still_in, key=lambda each: (-each.priority, -each.character.ranking))
    if fight.turn_order == "sides":
        sides = [each.side for each in ranked]
        ranked.sort(key=lambda each: sides.index(each.side))
    fight = replace(fight, rotation_order=tuple(each.name for each in ranked))
    return replace(fight, may_act=fight.acting_with(ranked[0].name))


def opening(
    characters: tuple[Character, ...], free_pairing: bool, turn_order: TurnOrder = "priority"
) -> Fight:
    fighters = tuple(Fighter.entering(character) for character in characters)
    return new_rotation(
        Fight(
            fighters=fighters, free_pairing=free_pairing, turn_order=turn_order, rotation_order=()
        )
    )
