"""Things that happen to a fighter, whether a clash or the narrator brings them about."""

from dataclasses import replace

from board.referee import counted, figure
from gank.rules.character import State
from gank.rules.fight import Fight
from gank.rules.turns import Notes


def change_integrity(fight: Fight, name: str, change: int, notes: Notes) -> Fight:
    before = fight.fighter(name)
    after = before.with_integrity(before.integrity + change)
    note = f"{name} goes from Integrity {figure(before.integrity)} to {figure(after.integrity)}"
    if name in fight.hidden:
        note = f"{name} is {after.condition}"
    elif after.absolution:
        note += ": Absolution, and out of the fight"
    elif after.exhausted != before.exhausted:
        note += ", and is Exhausted" if after.exhausted else ", and is no longer Exhausted"
    notes.append(note)
    return fight.with_fighter(after)


def enter_state(fight: Fight, name: str, state: State, notes: Notes) -> Fight:
    before = fight.fighter(name)
    after = before.in_state(state, on_own_turn=name in fight.may_act)
    lasting = f" for {counted(state.turns, 'turn')}" if state.turns else ""
    notes.append(f"{name} is {state.name}{lasting}")
    notes += [f"{name} is no longer {s.name}" for s in before.states if not after.held(s.name)]
    return fight.with_fighter(after)


def leave_state(fight: Fight, name: str, state_name: str, notes: Notes) -> Fight:
    notes.append(f"{name} is no longer {state_name}")
    return fight.with_fighter(fight.fighter(name).without_state(state_name))


def pay(fight: Fight, name: str, skill_cost: int, notes: Notes) -> Fight:
    fighter = fight.fighter(name)
    left = fighter.skill_points - skill_cost
    if skill_cost and name not in fight.hidden:
        notes.append(f"{name} spends {counted(skill_cost, 'Skill Point')}, and has {left} left")
    return fight.with_fighter(replace(fighter, skill_points=left))
