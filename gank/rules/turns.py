"""Turns, Rotations and the end of a fight. Each step adds what it did to `notes`."""

from dataclasses import replace

from gank.rules.fight import Fight, new_rotation

Notes = list[str]


def resume_clock(fight: Fight, notes: Notes, *finished: str) -> Fight:
    """End the fight if due, or else the turns of those named and of any who are out.

    A move that ends the fight starts no turn or Rotation.
    """
    side, *others = {fighter.side for fighter in fight.still_in}
    if not others:
        return ended(fight, side)
    for name in [it for it in fight.may_act if it in finished or fight.fighter(it).out]:
        fight = _end_turn(fight, name, notes)
    return fight


def end_move_action(fight: Fight, notes: Notes, *names: str) -> Fight:
    """End these fighters' turns, unless they have a second Move Action."""
    actors = [fight.fighter(name) for name in names]
    go_on = [
        each.name
        for each in actors
        if each.character.second_move and len(each.made) == 1 and each.allows == "all"
    ]
    fight = resume_clock(fight, notes, *(name for name in names if name not in go_on))
    notes += [f"{name} may make a second Move Action" for name in go_on if name in fight.may_act]
    return fight


def ended(fight: Fight, winning_side: int | None) -> Fight:
    return replace(fight, may_act=(), pending=(), winning_side=winning_side)


def _end_turn(fight: Fight, name: str, notes: Notes) -> Fight:
    before = fight.fighter(name)
    after = before.after_its_turn()
    notes += [f"{name} is no longer {s.name}" for s in before.states if not after.held(s.name)]
    others = tuple(each for each in fight.may_act if each != name)
    fight = replace(fight.with_fighter(after), seconds=fight.seconds + 1, may_act=others)
    if others:
        return fight
    order = fight.rotation_order
    for following in order[order.index(fight.acting_with(name)[-1]) + 1 :]:
        if up := tuple(it for it in fight.acting_with(following) if not fight.fighter(it).out):
            return replace(fight, may_act=up)
    return _next_rotation(fight, notes)


def _next_rotation(fight: Fight, notes: Notes) -> Fight:
    """Changes of Priority and newcomers take effect here, and nowhere else."""
    notes += [f"{f.name} enters the fight" for f in fight.fighters if f.arriving and not f.out]
    fighters = tuple(
        replace(fighter, extra_action_used=False, arriving=fighter.arriving and fighter.out)
        for fighter in fight.fighters
    )
    return new_rotation(replace(fight, fighters=fighters, rotation=fight.rotation + 1))
