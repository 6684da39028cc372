"""What a war's end does to each nation's level."""

from dataclasses import dataclass

from jimothy.rules.damage import written
from jimothy.rules.state import Army, WarState


@dataclass(frozen=True)
class LevelResult:
    change: int
    reason: str


def on_winning(state: WarState, army: Army) -> LevelResult:
    """A winner gains a level if the opposition is at most one level below it."""
    if state.opposition(army) >= army.nation.level - 1:
        return LevelResult(1, f"{_against(state, army)}, which is at most 1 level below")
    return LevelResult(0, f"{_against(state, army)}, which is more than 1 level below")


def on_losing(state: WarState, army: Army) -> LevelResult:
    """A loser loses a level if the opposition is at most two levels above it."""
    if state.opposition(army) > army.nation.level + 2:
        return LevelResult(0, f"{_against(state, army)}, which is more than 2 levels above")
    if army.nation.level == 0:
        return LevelResult(0, "no level goes below 0")
    return LevelResult(-1, f"{_against(state, army)}, which is at most 2 levels above")


def level_result(state: WarState, army: Army) -> LevelResult:
    if state.practice:
        return LevelResult(0, "it was only practice")
    if state.winning_side is None:
        return LevelResult(0, "nobody has won")
    return on_winning(state, army) if army.side == state.winning_side else on_losing(state, army)


def _against(state: WarState, army: Army) -> str:
    return f"level {army.nation.level} against opposition {written(state.opposition(army))}"
