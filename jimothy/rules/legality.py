"""Which moves a war allows, and why not."""

from datetime import datetime
from decimal import Decimal

from board.referee import Refusal, counted
from jimothy.rules.moves import (
    Attack,
    Clock,
    Forfeit,
    Ignored,
    ImposedPeace,
    Move,
    Peace,
    SetHp,
    Surrender,
    Timeout,
    Void,
)
from jimothy.rules.state import Army, State

STALEMATE_ROUNDS = 3


def check(state: State, move: Move) -> None:
    """Raise a Refusal unless the move is legal."""
    if isinstance(move, Void):
        return
    _check_timing(state, move)
    match move:
        case Attack():
            _check_attack(state, move)
        case SetHp():
            most = _army_still_in(state, move.target).nation.max_hp
            if not 0 < move.hp <= most:
                raise Refusal(f"{move.target} can be set to from 1 to {most} HP.")
        case Surrender() | Forfeit():
            _army_still_in(state, move.by)
        case ImposedPeace():
            _army_still_in(state, move.by)
            if not stalemate(state):
                raise Refusal(
                    f"Peace can be imposed only after {STALEMATE_ROUNDS} full rounds "
                    "with no damage."
                )
        case Ignored():
            _check_ignored(state, move)


def why_not(state: State, move: Move) -> str | None:
    try:
        check(state, move)
    except Refusal as refusal:
        return str(refusal)
    return None


def legal_moves(state: State, at: datetime, defense_forces: Decimal) -> list[Move]:
    """All that can be played at this time, bar rulings and the site's own `clock` and `ignored`."""
    moves: list[Move] = [Timeout(at=at), Peace(at=at)]
    for army in state.still_in:
        moves += [Surrender(by=army.name, at=at), ImposedPeace(by=army.name, at=at)]
        moves += [
            Attack(
                by=army.name, at=at, defense_forces=defense_forces, special=special, target=foe.name
            )
            for foe in state.enemies(army)
            for special in (False, True)
        ]
    return [move for move in moves if why_not(state, move) is None]


def target_of(state: State, attack: Attack) -> Army:
    """An attack hits one enemy that is still in. The only one need not be named."""
    attacker = state.army(attack.by)
    if attack.target is None:
        only, *others = state.enemies(attacker)
        if others:
            raise Refusal("More than one enemy is still in, so the attack must name its target.")
        return only
    target = _army_still_in(state, attack.target)
    if target.side == attacker.side:
        raise Refusal(f"{target.name} is not an enemy of {attacker.name}.")
    return target


def stalemate(state: State) -> bool:
    return all(army.harmless_attacks >= STALEMATE_ROUNDS for army in state.still_in)


def _check_timing(state: State, move: Move) -> None:
    """A move exactly on the deadline is in time."""
    if state.over:
        raise Refusal("The war is over.")
    if not state.started and not isinstance(move, Attack | Ignored):
        raise Refusal("The war has not started: it starts with its first attack.")
    if state.moved_at and move.at < state.moved_at:
        raise Refusal("This move is dated earlier than what came before it.")
    late = state.deadline is not None and move.at > state.deadline
    if late and not isinstance(move, Timeout | Clock):
        raise Refusal(f"Time has run out on the turn of {state.turn}.")
    if not late and isinstance(move, Timeout):
        raise Refusal(f"{state.turn} still has time to attack.")


def _check_attack(state: State, attack: Attack) -> None:
    army = _army_still_in(state, attack.by)
    if attack.by != state.turn:
        raise Refusal(f"It is the turn of {state.turn}, not of {attack.by}.")
    target_of(state, attack)
    if not attack.special:
        return
    if not army.nation.advanced:
        raise Refusal(f"{army.name} is not on advanced combat, so it has no special attack.")
    if (wanted := state.house_rules.special_wait - army.charge) > 0:
        raise Refusal(f"The special attack needs {counted(wanted, 'more ordinary attack')} first.")


def _check_ignored(state: State, move: Ignored) -> None:
    if state.started:
        raise Refusal("The war has started, so its declaration was not ignored.")
    if [army.name for army in state.armies[1:]] != [move.by]:
        raise Refusal("Only the defender in a war of two can forfeit by ignoring it.")
    if move.at <= move.seen_at + state.house_rules.turn_limit:
        raise Refusal(f"{move.by} still has time to acknowledge the declaration.")


def _army_still_in(state: State, name: str) -> Army:
    army = state.army(name)
    if army.out:
        raise Refusal(f"{name} is out of the war.")
    return army
