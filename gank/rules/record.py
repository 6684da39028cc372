"""A fight's record: its opening and its moves, from which anyone can work out the result."""

from dataclasses import asdict, dataclass
from typing import Literal

from board.records import Codec, Flag, Json, check_roster, play_through
from gank.rules.character import Character
from gank.rules.engine import apply
from gank.rules.fight import Fight, TurnOrder, opening
from gank.rules.moves import Move


@dataclass(frozen=True, kw_only=True)
class Record:
    format: Literal[1] = 1
    game: Literal["gank"] = "gank"
    free_pairing: Flag = True
    turn_order: TurnOrder = "priority"
    characters: tuple[Character, ...]
    moves: tuple[Move, ...]

    def __post_init__(self) -> None:
        check_roster([each.name for each in self.characters], (c.side for c in self.characters))

    @property
    def opening(self) -> Fight:
        return opening(self.characters, self.free_pairing, self.turn_order)


def _with_several_to_act(state: Json) -> Json:
    """Format 2 has lists of those who may act and of waiting clashes, and `made` on a fighter."""
    turn, waiting = state.get("turn"), state.get("waiting")
    fighters = [
        each | {"made": state.get("made", [])} if each["character"]["name"] == turn else each
        for each in state["fighters"]
    ]
    lists = {"may_act": [turn] if turn else [], "pending": [waiting] if waiting else []}
    return state | lists | {"fighters": fighters}


RECORD: Codec[Record] = Codec(Record)
FIGHT: Codec[Fight] = Codec(Fight, [_with_several_to_act])
MOVE: Codec[Move] = Codec(Move)


def replay(data: object) -> Json:
    record = RECORD.load(data)
    fight, outcomes = play_through(apply, record.opening, record.moves)
    return {
        "over": fight.over,
        "winners": fight.winners,
        "rotation": fight.rotation,
        "turn": fight.turn,
        "may_act": list(fight.may_act),
        "waiting_for": fight.waiting_for,
        "order": fight.order,
        "clashes": [asdict(clash) for outcome in outcomes for clash in outcome.clashes],
        "characters": {
            fighter.name: {
                "integrity": fighter.integrity,
                "skill_points": fighter.skill_points,
                "states": [state.name for state in fighter.states],
                "exhausted": fighter.exhausted,
                "absolution": fighter.absolution,
            }
            for fighter in fight.fighters
        },
    }
