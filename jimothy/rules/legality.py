"""Which moves a war allows, and why not."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from board.referee import Refusal, counted, why_refused
from jimothy.rules import moves
from jimothy.rules.damage import blow_of, possible
from jimothy.rules.state import Army, WarState

STALEMATE_ROUNDS = 3


class Foul(Refusal):
    """One of the mistakes that a player can make in stating an attack."""

    def __init__(
        self, kind: Literal["turn", "damage", "special", "late", "over"], why: str
    ) -> None:
        super().__init__(why)
        self.kind = kind


def check(state: WarState, move: moves.Move) -> None:
    """Raise a Refusal unless the move is legal."""
    if isinstance(move, moves.Void):
        return
    _check_timing(state, move)
    match move:
        case moves.Attack():
            _check_attack(state, move)
        case moves.SetHp():
            most = _army_still_in(state, move.target).nation.max_hp
            if not 0 < move.hp <= most:
                raise Refusal(f"{move.target} can be set to from 1 to {most} HP.")
        case moves.Surrender() | moves.Forfeit():
            _army_still_in(state, move.by)
        case moves.ImposedPeace():
            _army_still_in(state, move.by)
            if not stalemate(state):
                raise Refusal(
                    f"Peace can be imposed only after {STALEMATE_ROUNDS} full rounds "
                    "with no damage."
                )
        case moves.Ignored():
            _check_ignored(state, move)


def why_not(state: WarState, move: moves.Move) -> str | None:
    return why_refused(check, state, move)


def legal_moves(state: WarState, at: datetime, defense_forces: Decimal) -> list[moves.Move]:
    """Every legal move at this time, except rulings and the site's `clock` and `ignored`."""
    options: list[moves.Move] = [moves.Timeout(at=at), moves.Peace(at=at)]
    for army in state.still_in:
        options += [moves.Surrender(by=army.name, at=at), moves.ImposedPeace(by=army.name, at=at)]
        options += [
            moves.Attack(
                by=army.name, at=at, defense_forces=defense_forces, special=special, target=foe.name
            )
            for foe in state.enemies(army)
            for special in (False, True)
        ]
    return [move for move in options if why_not(state, move) is None]


def target_of(state: WarState, attack: moves.Attack) -> Army:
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


def why_no_special(state: WarState, army: Army) -> str | None:
    if not army.nation.advanced:
        return f"{army.name} is not on advanced combat, so it has no special attack."
    if (wanted := state.house_rules.special_wait - army.charge) > 0:
        return f"The special attack needs {counted(wanted, 'more ordinary attack')} first."
    return None


def stalemate(state: WarState) -> bool:
    return all(army.harmless_attacks >= STALEMATE_ROUNDS for army in state.still_in)


def _check_timing(state: WarState, move: moves.Move) -> None:
    """A move exactly on the deadline is in time."""
    if state.over:
        raise Foul("over", "The war is over.")
    if not state.started and not isinstance(move, moves.Attack | moves.Ignored):
        raise Refusal("The war has not started: it starts with its first attack.")
    is_set_back = isinstance(move, moves.Clock) and move.set_back
    if state.moved_at and move.at < state.moved_at and not is_set_back:
        raise Refusal("This move is dated earlier than what came before it.")
    late = state.deadline is not None and move.at > state.deadline
    if late and not isinstance(move, moves.Timeout | moves.Clock):
        raise Foul("late", f"Time has run out on the turn of {state.turn}.")
    if not late and isinstance(move, moves.Timeout):
        raise Refusal(f"{state.turn} still has time to attack.")


def _check_attack(state: WarState, attack: moves.Attack) -> None:
    army = _army_still_in(state, attack.by)
    if attack.by != state.turn:
        raise Foul("turn", f"It is the turn of {state.turn}, not of {attack.by}.")
    target_of(state, attack)
    if attack.special and (reason := why_no_special(state, army)):
        raise Foul("special", reason)
    if attack.damage is not None:
        span = possible(blow_of(army, attack.special), army.nation.modifier, state.house_rules)
        if attack.damage not in span:
            kind = "The special attack" if attack.special else "An ordinary attack"
            limits = f"from {span[0]} to {span[-1]} damage, not {attack.damage}"
            raise Foul("damage", f"{kind} of {army.name} deals {limits}.")


def _check_ignored(state: WarState, move: moves.Ignored) -> None:
    if state.started:
        raise Refusal("The war has started, so its declaration was not ignored.")
    if [army.name for army in state.armies[1:]] != [move.by]:
        raise Refusal("Only the defender in a war of two can forfeit by ignoring it.")
    if move.at <= move.seen_at + state.house_rules.turn_limit:
        raise Refusal(f"{move.by} still has time to acknowledge the declaration.")


def _army_still_in(state: WarState, name: str) -> Army:
    army = state.army(name)
    if army.out:
        raise Foul("over", f"{name} is out of the war.")
    return army
