"""A war's record: its opening and its moves, from which anyone can work out the result."""

from dataclasses import dataclass, replace
from typing import Literal

from board.records import Codec, Flag, Json, check_roster, play_through
from jimothy.rules.engine import apply
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.levels import level_result
from jimothy.rules.moves import Move, Time
from jimothy.rules.state import Nation, WarState, opening


@dataclass(frozen=True, kw_only=True)
class Record:
    format: Literal[1] = 1
    game: Literal["jimothy"] = "jimothy"
    house_rules: HouseRules = HouseRules()  # noqa: RUF009 (frozen, so safe to share)
    practice: Flag = False  # if so, no level changes
    started_at: Time | None = None
    nations: tuple[Nation, ...]
    moves: tuple[Move, ...]

    def __post_init__(self) -> None:
        check_roster([nation.name for nation in self.nations], (n.side for n in self.nations))

    @property
    def opening(self) -> WarState:
        state = opening(self.nations, self.house_rules, self.started_at)
        return replace(state, practice=self.practice)


def _with_a_multiplier(state: Json) -> Json:
    """States stored in format 1 have no `special_multiplier`. It was always 3."""
    return state | {"house_rules": {"special_multiplier": 3} | state["house_rules"]}


RECORD: Codec[Record] = Codec(Record)
STATE: Codec[WarState] = Codec(WarState, [_with_a_multiplier])
MOVE: Codec[Move] = Codec(Move)


def replay(data: object) -> Json:
    record = RECORD.load(data)
    state, outcomes = play_through(apply, record.opening, record.moves)
    return {
        "over": state.over,
        "winners": state.winners,
        "turn": state.turn,
        "damage": [outcome.damage for outcome in outcomes if outcome.damage is not None],
        "nations": how_nations_stand(state),
    }


def how_nations_stand(state: WarState) -> Json:
    return {
        army.name: {"hp": army.hp, "level_change": level_result(state, army).change}
        for army in state.armies
    }
