"""Plays one move of a war."""

from dataclasses import dataclass, replace
from datetime import datetime

from board.referee import Slip, counted, figure, listed
from jimothy.rules import moves
from jimothy.rules.damage import Damage, blow_of, damage, written
from jimothy.rules.legality import STALEMATE_ROUNDS, check, target_of
from jimothy.rules.levels import level_result
from jimothy.rules.state import WarState

LEVEL_WORDS = {1: "gains a level", 0: "keeps its level", -1: "loses a level"}


@dataclass(frozen=True, kw_only=True)
class Outcome(Slip):
    damage: int | None = None
    target: str | None = None
    share: str | None = None  # set by the site: the label of a link that copies the turn
    replaced: dict[str, str | None] | None = None  # set by the site: what an undo must restore
    drops_stakes: bool = False


def apply(state: WarState, move: moves.Move) -> tuple[WarState, Outcome]:
    """The war after the move and what happened, or a Refusal."""
    check(state, move)
    state, outcome = _play(replace(state, moved_at=move.at), move)
    if state.over and not isinstance(move, moves.Void):
        outcome = replace(outcome, verdict=_verdict(state))
    return state, outcome


def _play(state: WarState, move: moves.Move) -> tuple[WarState, Outcome]:
    hours = counted(state.house_rules.turn_hours, "hour")
    match move:
        case moves.Attack():
            return _attack(state, move)
        case moves.Surrender():
            return _put_out(state, move.by, move.at), Outcome(headline=f"{move.by} surrenders")
        case moves.Timeout():
            assert state.turn
            headline = f"{state.turn} forfeits: its time ran out"
            return _put_out(state, state.turn, move.at), Outcome(headline=headline)
        case moves.Ignored():
            headline = f"{move.by} forfeits: it ignored the declaration for {hours}"
            return _put_out(state, move.by, move.at), Outcome(headline=headline)
        case moves.Peace():
            return _end(state, None), Outcome(headline="Peace is made")
        case moves.ImposedPeace():
            headline = f"{move.by} imposes peace after {STALEMATE_ROUNDS} rounds with no damage"
            return _end(state, None), Outcome(headline=headline)
        case _:
            return _play_ruling(state, move)


def _play_ruling(
    state: WarState, move: moves.Clock | moves.SetHp | moves.Forfeit | moves.Void
) -> tuple[WarState, Outcome]:
    match move:
        case moves.Clock():
            state = replace(_with_limit(state, move), deadline=move.deadline)
            headline = f"The turn of {state.turn} has a new deadline"
            return state, Outcome(headline=headline, lines=_limit_lines(state))
        case moves.SetHp():
            army = state.army(move.target)
            headline = f"{army.name} goes from {army.hp} to {move.hp} HP"
            return state.with_army(replace(army, hp=move.hp)), Outcome(headline=headline)
        case moves.Forfeit():
            return _put_out(state, move.by, move.at), Outcome(headline=f"{move.by} forfeits")
        case moves.Void():
            verdict = ("The war is void", "It changes nobody's level.")
            return _end(state, None), Outcome(headline="It counts for nothing", verdict=verdict)


def _with_limit(state: WarState, clock: moves.Clock) -> WarState:
    """A limit with `limit_after` replaces any other. Otherwise the lowest limit applies."""
    if clock.defense_forces is None:
        return state
    earlier = None if clock.limit_after else state.forces_limit
    limit = clock.defense_forces if earlier is None else min(earlier, clock.defense_forces)
    return replace(state, forces_limit=limit, limit_after=clock.limit_after)


def _limit_lines(state: WarState) -> tuple[str, ...]:
    if state.forces_limit is None:
        return ()
    when = "After the old deadline" if state.limit_after else "With the extra time"
    return (f"{when}, Defense Forces count no higher than {written(state.forces_limit)}",)


def _attack(state: WarState, attack: moves.Attack) -> tuple[WarState, Outcome]:
    attacker, target = state.army(attack.by), target_of(state, attack)
    dealt = _dealt(state, attack)
    hp = target.hp - dealt.amount
    state = state.with_army(replace(target, hp=hp, out=hp <= 0)).with_army(
        replace(
            attacker,
            charge=0 if attack.special else attacker.charge + 1,
            harmless_attacks=attacker.harmless_attacks + 1,
            defense_forces=attack.defense_forces,
        )
    )
    if dealt.amount:
        state = replace(state, armies=tuple(replace(a, harmless_attacks=0) for a in state.armies))
    fate = ", and is out" if hp <= 0 else ""
    return _next_turn(state, attack.at), Outcome(
        headline=f"{dealt.amount} damage to {target.name}",
        lines=(
            *dealt.working,
            f"{target.name} has {target.hp} − {dealt.amount} = {figure(hp)} HP{fate}",
            f"{attacker.name} has {attacker.hp} HP",
        ),
        damage=dealt.amount,
        target=target.name,
    )


def _dealt(state: WarState, attack: moves.Attack) -> Damage:
    if (forces := attack.defense_forces) is None:
        kind = "special attack" if attack.special else "attack"
        return Damage(attack.damage or 0, (f"The damage is as the {kind} stated it",))
    state = replace(state, forces_limit=state.limit_on_forces(attack.at))
    forces = forces if state.forces_limit is None else min(forces, state.forces_limit)
    army = state.army(attack.by)
    dealt = damage(forces, blow_of(army, attack.special), army.nation.modifier, state.house_rules)
    return Damage(dealt.amount, (*_limit_lines(state), *dealt.working))


def _put_out(state: WarState, name: str, at: datetime) -> WarState:
    """A nation that leaves when it is not its turn does not affect the running clock."""
    state = state.with_army(replace(state.army(name), out=True))
    if name == state.turn or _last_side(state) is not None:
        return _next_turn(state, at)
    return state


def _next_turn(state: WarState, at: datetime) -> WarState:
    """Give the next nation still in its turn and a full clock, unless one side is left."""
    if (side := _last_side(state)) is not None:
        return _end(state, side)
    after = [army.name for army in state.armies].index(state.turn or "") + 1
    following = next(a for a in state.armies[after:] + state.armies[:after] if not a.out)
    deadline = at + state.house_rules.turn_limit
    return replace(
        state, turn=following.name, deadline=deadline, forces_limit=None, limit_after=None
    )


def _last_side(state: WarState) -> int | None:
    side, *others = {army.side for army in state.still_in}
    return None if others else side


def _end(state: WarState, winning_side: int | None) -> WarState:
    return replace(state, turn=None, deadline=None, winning_side=winning_side)


def _verdict(state: WarState) -> tuple[str, ...]:
    if not state.winners:
        return ("The war ends in peace", "Nobody's level changes.")
    results = [(army, level_result(state, army)) for army in state.armies]
    return (
        f"Victory for {listed(state.winners)}",
        *(f"{army.name} {LEVEL_WORDS[res.change]}: {res.reason}." for army, res in results),
    )
