"""Turns, Rotations and the end of a fight. Each step adds what it did to `notes`."""

from dataclasses import replace

from gank.rules.fight import Fight, by_priority
from gank.rules.fighter import Fighter

Notes = list[str]


def resume_clock(fight: Fight, notes: Notes, *, ends_turn: bool) -> Fight:
    """End the fight or the turn, if due. A move that ends the fight starts no turn or Rotation."""
    side, *others = {fighter.side for fighter in fight.still_in}
    if not others:
        return ended(fight, side)
    if ends_turn or on_turn(fight).out:
        return _next_turn(fight, notes)
    return fight


def ended(fight: Fight, winning_side: int | None) -> Fight:
    return replace(fight, turn=None, waiting=None, made=(), winning_side=winning_side)


def on_turn(fight: Fight) -> Fighter:
    assert fight.turn
    return fight.fighter(fight.turn)


def _next_turn(fight: Fight, notes: Notes) -> Fight:
    before = on_turn(fight)
    after = before.after_its_turn()
    notes += [
        f"{after.name} is no longer {s.name}" for s in before.states if not after.held(s.name)
    ]
    fight = replace(fight.with_fighter(after), seconds=fight.seconds + 1, made=(), waiting=None)
    to_come = fight.rotation_order[fight.rotation_order.index(after.name) + 1 :]
    for name in to_come:
        if not fight.fighter(name).out:
            return replace(fight, turn=name)
    return _next_rotation(fight, notes)


def _next_rotation(fight: Fight, notes: Notes) -> Fight:
    """Changes of Priority and newcomers take effect here, and nowhere else."""
    notes += [f"{f.name} enters the fight" for f in fight.fighters if f.arriving and not f.out]
    fighters = tuple(
        replace(fighter, extra_action_used=False, arriving=fighter.arriving and fighter.out)
        for fighter in fight.fighters
    )
    order = by_priority(fighters)
    return replace(
        fight, fighters=fighters, rotation=fight.rotation + 1, rotation_order=order, turn=order[0]
    )
