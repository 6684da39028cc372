"""Move Actions, and the answer to a clash that waits."""

from dataclasses import replace

from board.referee import figure
from gank.rules import effects, moves
from gank.rules.clash import Clash, Sum, Term, best_reaction, between, offence
from gank.rules.fight import Fight
from gank.rules.legality import chosen_reaction, listed_move, move_action
from gank.rules.outcome import Outcome, Played
from gank.rules.turns import Notes, on_turn, resume_clock


def act(fight: Fight, move: moves.AnyMoveAction) -> Played:
    actor = fight.fighter(move.by)
    fight = replace(fight, made=(*fight.made, move_action(actor, move)))
    match move:
        case moves.Unopposed():
            return _finish(fight, f"{move.by} makes a Move Action", [])
        case moves.Listed():
            return _listed(fight, move)
        case moves.Escape():
            return _escape(fight, move)
    target, is_attack = fight.fighter(move.target), isinstance(move, moves.Attack)
    clash = between(actor, target, move.with_, move.against, move.using, deals_damage=is_attack)
    if isinstance(move, moves.HarmlessClash):
        clash = replace(clash, inflicts=move.inflicts)
    verb = "attacks" if clash.deals_damage else "challenges"
    return _offer(fight, clash, [f"{move.by} {verb} {move.target}"])


def react(fight: Fight, move: moves.React) -> Played:
    """A Reaction uses the Rotation's extra action, and the next turn's Move Action."""
    assert fight.waiting
    reaction = chosen_reaction(fight, move)
    notes = [f"{move.by} reacts with {reaction.name}, and has no Move Action next turn"]
    clash = fight.waiting.answered(reaction)
    defender = replace(fight.fighter(move.by), extra_action_used=True, owes_turn=True)
    fight = effects.pay(fight.with_fighter(defender), move.by, reaction.skill_cost, notes)
    return _settle(fight, clash, notes)


def allow(fight: Fight, note: str) -> Played:
    assert fight.waiting
    return _settle(fight, fight.waiting, [note])


def _listed(fight: Fight, move: moves.Listed) -> Played:
    actor = fight.fighter(move.by)
    listed = listed_move(actor, move.move)
    headline = f"{move.by} uses {listed.name}"
    notes = [f"{headline} on {move.target}"] if move.target else []
    fight = effects.pay(fight, move.by, listed.skill_cost, notes)
    if listed.requires:
        fight = effects.leave_state(fight, move.by, listed.requires, notes)
    if listed.enters:
        fight = effects.enter_state(fight, move.by, listed.enters, notes)
    if not (move.target and listed.with_ and listed.against):
        return _finish(fight, headline, notes)
    if listed.inflicts and listed.surprise:
        fight = effects.enter_state(fight, move.target, listed.inflicts, notes)
    target, using = fight.fighter(move.target), move.using
    clash = between(actor, target, listed.with_, listed.against, using, deals_damage=listed.damage)
    clash = replace(
        clash,
        offence=clash.offence.plus(listed.name, listed.bonus),
        inflicts=None if listed.surprise else listed.inflicts,
    )
    return _offer(fight, clash, notes)


def _escape(fight: Fight, move: moves.Escape) -> Played:
    """The clash is against the state's own score, so nobody can react to it."""
    actor = fight.fighter(move.by)
    state = actor.held(move.name)
    assert state
    assert state.escape
    clash = Clash(
        actor=move.by,
        target=move.by,
        with_=state.escape,
        against=state.escape,
        offence=offence(actor, state.escape, move.using),
        defence=Sum(Term(state.scores[0].name, state.scores[0].amount)),
        deals_damage=False,
    )
    notes = [f"{move.by} tries to escape being {state.name}"]
    if clash.result.clash_over:
        fight = effects.leave_state(fight, move.by, state.name, notes)
    lead = f"{move.by} is {'no longer' if clash.result.clash_over else 'still'} {state.name}"
    return _finish(fight, str(clash), notes, clash, lead)


def _offer(fight: Fight, clash: Clash, notes: Notes) -> Played:
    """A clash waits for the defender only when a Reaction would change its result."""
    reaction = best_reaction(fight.fighter(clash.target), clash)
    if reaction is None:
        return _settle(fight, clash, notes)
    notes.append(f"With {reaction.name} it would be {clash.answered(reaction)}")
    headline = f"{clash}, unless {clash.target} reacts"
    lead = f"{gist(clash)}, unless {clash.target} reacts"
    return replace(fight, waiting=clash), Outcome(headline=headline, lead=lead, lines=tuple(notes))


def _settle(fight: Fight, clash: Clash, notes: Notes) -> Played:
    notes += totals(clash)
    fight = replace(fight, waiting=None)
    fight = fight.with_fighter(fight.fighter(clash.actor).having_clashed(clash.with_))
    fight = fight.with_fighter(fight.fighter(clash.target).having_clashed(clash.against))
    if clash.result.damage:
        fight = effects.change_integrity(fight, clash.target, -clash.result.damage, notes)
    if clash.result.clash_over and clash.inflicts and not fight.fighter(clash.target).out:
        fight = effects.enter_state(fight, clash.target, clash.inflicts, notes)
    return _finish(fight, str(clash), notes, clash, gist(clash))


def totals(clash: Clash) -> Notes:
    if not (clash.offence.modifiers or clash.defence.modifiers):
        return []
    return [f"Totals: {figure(clash.offence.total)} against {figure(clash.defence.total)}"]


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


def _finish(
    fight: Fight, headline: str, notes: Notes, clash: Clash | None = None, lead: str = ""
) -> Played:
    actor = on_turn(fight)
    has_another = actor.character.second_move and len(fight.made) == 1 and actor.allows == "all"
    fight = resume_clock(fight, notes, ends_turn=not has_another)
    if has_another and not fight.over:
        notes.append(f"{actor.name} may make a second Move Action")
    result = clash.result if clash else None
    return fight, Outcome(headline=headline, lead=lead, lines=tuple(notes), clash=result)
