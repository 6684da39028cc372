"""The narrator's moves. None takes a turn."""

from dataclasses import replace

from board.referee import figure
from gank.rules import effects, moves
from gank.rules.fight import Fight
from gank.rules.outcome import Outcome, Played
from gank.rules.turns import Notes, resume_clock


def narrate(fight: Fight, move: moves.Narration) -> Played:
    notes: Notes = []
    fight = resume_clock(_change(fight, move, notes), notes)
    return fight, Outcome(headline=notes[0], lines=tuple(notes[1:]))


def _change(fight: Fight, move: moves.Narration, notes: Notes) -> Fight:
    target, is_hidden = fight.fighter(move.target), move.target in fight.hidden
    match move:
        case moves.EnterState():
            return effects.enter_state(fight, move.target, move.state, notes)
        case moves.LeaveState():
            return effects.leave_state(fight, move.target, move.name, notes)
        case moves.Damage():
            notes.append(f"{move.amount} damage to {move.target}")
            return effects.change_integrity(fight, move.target, -move.amount, notes)
        case moves.Heal():
            notes.append(f"{move.target} is healed by {move.amount}")
            return effects.change_integrity(fight, move.target, move.amount, notes)
        case moves.SetPriority():
            priority = "a new Priority" if is_hidden else f"Priority {figure(move.priority)}"
            notes.append(f"{move.target} has {priority} from next Rotation")
            return fight.with_fighter(replace(target, priority=move.priority))
        case moves.AddModifier():
            notes.append(f"{move.target} gains a modifier, {move.modifier}")
            return fight.with_fighter(replace(target, modifiers=(*target.modifiers, move.modifier)))
        case moves.LiftModifier():
            notes.append(f"{move.target} loses the modifier {move.name}")
            kept = tuple(modifier for modifier in target.modifiers if modifier.name != move.name)
            return fight.with_fighter(replace(target, modifiers=kept))
