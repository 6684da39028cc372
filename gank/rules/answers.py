"""Settling clashes. One waits only while a Reaction of its target's would change its result."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from board.referee import figure
from gank.rules import effects, moves
from gank.rules.character import Reaction
from gank.rules.clash import Clash, best_reaction
from gank.rules.fight import Fight
from gank.rules.legality import answered_clash, chosen_reaction
from gank.rules.outcome import Outcome, Played
from gank.rules.turns import Notes, end_move_action, resume_clock


def offer(fight: Fight, clashes: Sequence[Clash], notes: Notes) -> Played:
    """Settle a Move Action's clashes, or leave them waiting."""
    fight, settled = settle(replace(fight, pending=(*fight.pending, *clashes)), notes)
    waiting = [clash for clash in fight.pending if clash in clashes]
    for clash in waiting:
        if (reaction := helpful_reaction(fight, clash)) and clash.target not in fight.hidden:
            otherwise = clash.answered(reaction).describe(fight.hidden)
            notes.append(f"With {reaction.name} it would be {otherwise}")
    return fight, outcome(settled, waiting, notes, fight.hidden)


def react(fight: Fight, move: moves.React) -> Played:
    """A Reaction uses the Rotation's extra action, and the next turn's Move Action."""
    clash, reaction = answered_clash(fight, move), chosen_reaction(fight, move)
    notes = [f"{move.by} reacts with {reaction.name}, and has no Move Action next turn"]
    defender = replace(fight.fighter(move.by), extra_action_used=True, owes_turn=True)
    fight = effects.pay(fight.with_fighter(defender), move.by, reaction.skill_cost, notes)
    fight, settled = settle(_without(fight, clash), notes, [clash.answered(reaction)])
    return fight, outcome(settled, [], notes, fight.hidden)


def allow(fight: Fight, names: Collection[str], notes: Notes) -> Played:
    """Let through every clash that waits for these fighters."""
    allowed = [clash for clash in fight.pending if clash.target in names]
    others = tuple(clash for clash in fight.pending if clash.target not in names)
    fight, settled = settle(replace(fight, pending=others), notes, allowed)
    return fight, outcome(settled, [], notes, fight.hidden)


def helpful_reaction(fight: Fight, clash: Clash) -> Reaction | None:
    """A fighter reacts only during another's turn."""
    is_on_turn = clash.target in fight.may_act
    return None if is_on_turn else best_reaction(fight.fighter(clash.target), clash)


def settle(fight: Fight, notes: Notes, answered: Sequence[Clash] = ()) -> tuple[Fight, list[Clash]]:
    """Settle the answered clashes, and any that need no answer now. Return those settled.

    A clash whose actor or target is out is dropped. An actor with none left waiting goes on.
    """
    actors = dict.fromkeys(clash.actor for clash in (*answered, *fight.pending))
    queue, settled = list(answered), []
    while True:
        if queue:
            clash = queue.pop(0)
        elif due := [it for it in fight.pending if _needs_no_answer(fight, it)]:
            fight = _without(fight, clash := due[0])
        else:
            break
        if not _is_dropped(fight, clash):
            fight = _apply(fight, clash, notes)
            settled.append(clash)
    done = [name for name in actors if name in fight.ready]
    landed = [name for name in done if any(clash.actor == name for clash in settled)]
    if dropped := [name for name in done if name not in landed]:
        fight = resume_clock(fight, notes, *dropped)
    return fight if fight.over else end_move_action(fight, notes, *landed), settled


def _is_dropped(fight: Fight, clash: Clash) -> bool:
    return fight.fighter(clash.actor).out or fight.fighter(clash.target).out


def _needs_no_answer(fight: Fight, clash: Clash) -> bool:
    return _is_dropped(fight, clash) or not helpful_reaction(fight, clash)


def _without(fight: Fight, clash: Clash) -> Fight:
    place = fight.pending.index(clash)
    return replace(fight, pending=fight.pending[:place] + fight.pending[place + 1 :])


def _apply(fight: Fight, clash: Clash, notes: Notes) -> Fight:
    notes += totals(clash, fight.hidden)
    fight = fight.with_fighter(fight.fighter(clash.actor).having_clashed(clash.with_))
    fight = fight.with_fighter(fight.fighter(clash.target).having_clashed(clash.against))
    if clash.result.damage:
        fight = effects.change_integrity(fight, clash.target, -clash.result.damage, notes)
    if clash.result.clash_over and clash.inflicts and not fight.fighter(clash.target).out:
        fight = effects.enter_state(fight, clash.target, clash.inflicts, notes)
    return fight


def outcome(
    settled: Sequence[Clash], waiting: Sequence[Clash], notes: Notes, hidden: Collection[str]
) -> Outcome:
    endings = [(it, "") for it in settled] + [
        (it, f", unless {it.target} reacts") for it in waiting
    ]
    return Outcome(
        headline="; ".join(clash.describe(hidden) + ending for clash, ending in endings),
        lead=". ".join(gist(clash) + ending for clash, ending in endings),
        lines=tuple(notes),
        clash=settled[0].result if settled else None,
        more_clashes=tuple(clash.result for clash in settled[1:]),
    )


def totals(clash: Clash, hidden: Collection[str]) -> Notes:
    sums = {clash.actor: clash.offence, clash.target: clash.defence}
    if not any(it.modifiers for name, it in sums.items() if name not in hidden):
        return []
    ours, theirs = ("?" if name in hidden else figure(it.total) for name, it in sums.items())
    return [f"Totals: {ours} against {theirs}"]


def gist(clash: Clash) -> str:
    state = clash.inflicts.name if clash.inflicts and clash.result.clash_over else ""
    if clash.deals_damage:
        harm = f"{clash.target} takes {clash.result.damage or 'no'} damage"
        return f"{harm}, and is {state}" if state else harm
    if state:
        return f"{clash.target} is {state}"
    if clash.result.clash_over:
        return f"{clash.actor} gets the better of {clash.target}"
    return f"{clash.target} holds firm"
