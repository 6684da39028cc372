"""A fight as it stands between two moves."""

from dataclasses import dataclass, replace

from board.referee import Refusal
from gank.rules.character import Character
from gank.rules.clash import Clash
from gank.rules.fighter import Fighter


@dataclass(frozen=True)
class MoveAction:
    name: str
    is_attack: bool


@dataclass(frozen=True, kw_only=True)
class Fight:
    fighters: tuple[Fighter, ...]  # in order of joining
    free_pairing: bool
    rotation: int = 1
    seconds: int = 0  # of story time, one for each turn that has ended
    rotation_order: tuple[str, ...]  # with those who have left since it began
    turn: str | None = None  # None once the fight is over
    made: tuple[MoveAction, ...] = ()  # in this turn
    waiting: Clash | None = None
    winning_side: int | None = None

    @property
    def over(self) -> bool:
        return self.turn is None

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
        return [f.name for f in self.fighters if f.side == self.winning_side and not f.arriving]

    def fighter(self, name: str) -> Fighter:
        for fighter in self.fighters:
            if fighter.name == name:
                return fighter
        raise Refusal(f"Nobody called {name} is in this fight.")

    def opponents(self, fighter: Fighter) -> list[Fighter]:
        return [other for other in self.still_in if other.side != fighter.side]

    def with_fighter(self, changed: Fighter) -> "Fight":
        fighters = tuple(changed if each.name == changed.name else each for each in self.fighters)
        return replace(self, fighters=fighters)


def by_priority(fighters: tuple[Fighter, ...]) -> tuple[str, ...]:
    """Highest first, then by Ranking Score. The sort is stable, so joining breaks the last tie."""
    ranked = sorted(fighters, key=lambda each: (-each.priority, -each.character.ranking))
    return tuple(fighter.name for fighter in ranked if not fighter.out)


def opening(characters: tuple[Character, ...], free_pairing: bool) -> Fight:
    fighters = tuple(Fighter.entering(character) for character in characters)
    order = by_priority(fighters)
    return Fight(fighters=fighters, free_pairing=free_pairing, rotation_order=order, turn=order[0])
