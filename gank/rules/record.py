"""A fight's record: its opening and its moves, from which anyone can work out the result."""

from dataclasses import asdict, dataclass
from typing import Literal

from board.records import Codec, Flag, Json, check_roster, play_through
from gank.rules.character import Character
from gank.rules.engine import apply
from gank.rules.fight import Fight, opening
from gank.rules.moves import Move


@dataclass(frozen=True, kw_only=True)
class Record:
    format: Literal[1] = 1
    game: Literal["gank"] = "gank"
    free_pairing: Flag = True
    characters: tuple[Character, ...]
    moves: tuple[Move, ...]

    def __post_init__(self) -> None:
        check_roster([each.name for each in self.characters], (c.side for c in self.characters))

    @property
    def opening(self) -> Fight:
        return opening(self.characters, self.free_pairing)


RECORD: Codec[Record] = Codec(Record)
FIGHT: Codec[Fight] = Codec(Fight)
MOVE: Codec[Move] = Codec(Move)


def replay(data: object) -> Json:
    record = RECORD.load(data)
    fight, outcomes = play_through(apply, record.opening, record.moves)
    return {
        "over": fight.over,
        "winners": fight.winners,
        "rotation": fight.rotation,
        "turn": fight.turn,
        "waiting_for": fight.waiting_for,
        "order": fight.order,
        "clashes": [asdict(outcome.clash) for outcome in outcomes if outcome.clash],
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
