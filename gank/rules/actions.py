"""Move Actions."""

from dataclasses import replace

from gank.rules import answers, effects, moves
from gank.rules.character import Ability, ListedMove
from gank.rules.clash import Clash, Sum, Term, between, defence, offence
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.legality import listed_move, move_action
from gank.rules.outcome import Outcome, Played
from gank.rules.turns import Notes, end_move_action, resume_clock

# What each adds to a clash. With less for Aim, repeating one attack is nearly always best.
AIM = 25
ASSIST = 10


def act(fight: Fight, move: moves.AnyMoveAction) -> Played:
    actor = fight.fighter(move.by)
    fight = fight.with_fighter(replace(actor, made=(*actor.made, move_action(actor, move))))
    match move:
        case moves.Unopposed():
            return _finish(fight, move.by, f"{move.by} makes a Move Action", [])
        case moves.Listed():
            return _listed(fight, move)
        case moves.Escape():
            return _escape(fight, move)
        case moves.Assist():
            return _assist(fight, move)
        case moves.Flee():
            return _flee(fight, move)
    is_attack = isinstance(move, moves.Attack)
    notes = [f"{move.by} {'attacks' if is_attack else 'challenges'} {move.target}"]
    fight, target = _past_any_guard(fight, move.by, move.target, is_attack, notes)
    clash = between(actor, target, move.with_, move.against, move.using, deals_damage=is_attack)
    if isinstance(move, moves.HarmlessClash):
        clash = replace(clash, inflicts=move.inflicts)
    return answers.offer(_bonuses_spent(fight, move.by), [clash], notes)


def _listed(fight: Fight, move: moves.Listed) -> Played:
    actor = fight.fighter(move.by)
    listed = listed_move(actor, move.move)
    headline = f"{move.by} uses {listed.name}"
    notes = [f"{headline} on {name}" for name in (move.target, *move.more_targets) if name]
    if listed.uses_up:
        fight = fight.with_fighter(replace(actor, used_up=(*actor.used_up, listed.name)))
        notes.append(f"{listed.name} is used up")
    fight = effects.pay(fight, move.by, listed.skill_cost, notes)
    if listed.requires:
        fight = effects.leave_state(fight, move.by, listed.requires, notes)
    if listed.enters:
        fight = effects.enter_state(fight, move.by, listed.enters, notes)
    if move.target and listed.is_for_an_ally:
        fight = _support(fight, move.by, move.target, listed, notes)
        return _finish(fight, move.by, notes[0] if move.target != move.by else headline, notes[1:])
    if not (move.target and listed.with_ and listed.against):
        return _finish(fight, move.by, headline, notes)
    clashes = []
    for name in (move.target, *move.more_targets):
        fight, target = _past_any_guard(fight, move.by, name, listed.damage, notes)
        if listed.inflicts and listed.surprise:
            fight = effects.enter_state(fight, target.name, listed.inflicts, notes)
        clashes.append(listed_clash(actor, fight.fighter(target.name), listed, move.using))
    return answers.offer(_bonuses_spent(fight, move.by), clashes, notes)


def listed_clash(
    actor: Fighter, target: Fighter, listed: ListedMove, using: tuple[str, ...]
) -> Clash:
    assert listed.with_
    assert listed.against
    clash = between(actor, target, listed.with_, listed.against, using, deals_damage=listed.damage)
    return replace(
        clash,
        offence=clash.offence.plus(listed.name, listed.bonus),
        inflicts=None if listed.surprise else listed.inflicts,
    )


def _support(fight: Fight, by: str, target: str, listed: ListedMove, notes: Notes) -> Fight:
    if listed.restores:
        fight = effects.change_integrity(fight, target, listed.restores, notes)
    if listed.helps:
        fight = fight.with_fighter(fight.fighter(target).with_bonus(listed.name, listed.helps))
        notes.append(f"{target} has +{listed.helps} in their next clash")
    if listed.guards:
        fight = fight.with_fighter(replace(fight.fighter(by), guarding=target))
        notes.append(f"{by} will take the next attack meant for {target}")
    return fight


def _past_any_guard(
    fight: Fight, by: str, name: str, is_attack: bool, notes: Notes
) -> tuple[Fight, Fighter]:
    """Return who is really attacked: the target, or the first able fighter who guards them."""
    able = (it for it in fight.still_in if it.allows == "all" and it.name != by)
    if is_attack and (guard := next((it for it in able if it.guarding == name), None)):
        notes.append(f"{guard.name} takes the attack meant for {name}")
        return fight.with_fighter(replace(guard, guarding=None)), guard
    return fight, fight.fighter(name)


def _assist(fight: Fight, move: moves.Assist) -> Played:
    name, (deed, bonus) = (
        move.target or move.by,
        ("Assist", ASSIST) if move.target else ("Aim", AIM),
    )
    fight = fight.with_fighter(fight.fighter(name).with_bonus(deed, bonus))
    doing = f"assists {name}" if move.target else "takes aim"
    notes: Notes = []
    fight = resume_clock(fight, notes, move.by)
    return fight, Outcome(
        headline=f"{move.by} {doing}: +{bonus} in the next clash", lines=tuple(notes)
    )


def best_pursuer(fight: Fight, actor: Fighter, ability: Ability) -> Fighter:
    return max(fight.opponents(actor), key=lambda each: defence(each, ability).total)


def _flee(fight: Fight, move: moves.Flee) -> Played:
    """Nobody can react to it."""
    actor = fight.fighter(move.by)
    pursuer = best_pursuer(fight, actor, move.with_)
    clash = between(actor, pursuer, move.with_, move.with_, move.using, deals_damage=False)
    if clash.result.clash_over:
        fight = fight.with_fighter(replace(actor, left="fled"))
    lead = f"{move.by} {'flees' if clash.result.clash_over else 'fails to get away'}"
    return _finish_clash(fight, clash, [f"{move.by} tries to flee"], lead)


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
    return _finish_clash(fight, clash, notes, lead)


def _bonuses_spent(fight: Fight, name: str) -> Fight:
    return fight.with_fighter(replace(fight.fighter(name), bonuses=()))


def _finish_clash(fight: Fight, clash: Clash, notes: Notes, lead: str) -> Played:
    is_own_state = clash.actor == clash.target and clash.actor in fight.hidden
    headline = lead if is_own_state else clash.describe(fight.hidden)
    fight, outcome = _finish(_bonuses_spent(fight, clash.actor), clash.actor, headline, notes)
    return fight, replace(outcome, lead=lead, clash=clash.result)


def _finish(fight: Fight, name: str, headline: str, notes: Notes) -> Played:
    fight = end_move_action(fight, notes, name)
    return fight, Outcome(headline=headline, lines=tuple(notes))
