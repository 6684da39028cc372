"""The moves of a past war, in a form that does not depend on its house rules."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from jimothy.rules import moves
from jimothy.rules.damage import blow_of, forces_behind
from jimothy.rules.engine import apply
from jimothy.rules.legality import target_of
from jimothy.rules.record import Record
from jimothy.rules.state import WarState


@dataclass(frozen=True)
class Struck:
    by: str
    target: str
    forces: Decimal  # after any moderator's limit
    special: bool
    was_stated: bool  # the post gave only damage, so `forces` is derived from that
    took: timedelta | None  # none if the turn had no clock, or one that was reset


@dataclass(frozen=True)
class Left:
    by: str


@dataclass(frozen=True)
class Corrected:
    target: str
    by_hp: int


@dataclass(frozen=True)
class MadePeace:
    was_imposed: bool


PastMove = Struck | Left | Corrected | MadePeace


@dataclass(frozen=True)
class PastWar:
    record: Record
    moves: tuple[PastMove, ...]
    winners: tuple[str, ...]


def past_war(record: Record) -> PastWar:
    """`record` must be of a finished war."""
    state, past_moves, was_reset = record.opening, list[PastMove](), False
    for move in record.moves:
        after, _ = apply(state, move)
        match move:
            case moves.Attack():
                past_moves.append(_struck(state, move, was_reset))
            case moves.Surrender() | moves.Forfeit() | moves.Ignored():
                past_moves.append(Left(move.by))
            case moves.Timeout():
                past_moves.append(Left(state.turn or ""))
            case moves.SetHp():
                past_moves.append(Corrected(move.target, move.hp - state.army(move.target).hp))
            case moves.Peace() | moves.ImposedPeace():
                past_moves.append(MadePeace(isinstance(move, moves.ImposedPeace)))
        was_reset = isinstance(move, moves.Clock) or (was_reset and after.turn == state.turn)
        state = after
    return PastWar(record, tuple(past_moves), tuple(state.winners))


def _struck(state: WarState, attack: moves.Attack, was_reset: bool) -> Struck:
    army, rules, forces = state.army(attack.by), state.house_rules, attack.defense_forces
    if forces is None:
        blow = blow_of(army, attack.special)
        forces = forces_behind(attack.damage or 0, blow, army.nation.modifier, rules)
    elif (limit := state.limit_on_forces(attack.at)) is not None:
        forces = min(forces, limit)
    began = None if was_reset or not state.deadline else state.deadline - rules.turn_limit
    return Struck(
        by=attack.by,
        target=target_of(state, attack).name,
        forces=forces,
        special=attack.special,
        was_stated=attack.damage is not None,
        took=attack.at - began if began else None,
    )
