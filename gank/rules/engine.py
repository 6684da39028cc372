"""Plays one move of a fight."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from board.referee import counted, listed
from gank.rules import actions, answers, moves
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.legality import check
from gank.rules.narration import narrate
from gank.rules.outcome import Outcome, Played
from gank.rules.turns import Notes, ended, resume_clock

TIMEOUTS_TO_YIELD = 3
JoinLeaveOrEnd = moves.Yield | moves.Remove | moves.End | moves.Victory | moves.Draw | moves.Join


def apply(fight: Fight, move: moves.Move) -> Played:
    """Return the fight after the move, and the outcome. Raise a Refusal if the move is illegal."""
    check(fight, move)
    if isinstance(move, moves.Void):
        void = Outcome(headline="It counts for nothing", verdict=("The fight is void",))
        return ended(fight, None), void
    before = fight
    fight, outcome = _play(_reset_timeouts(fight, move), move)
    if changes := _changes_of_condition(before, fight):
        outcome = replace(outcome, lead=". ".join([outcome.lead or outcome.headline, *changes]))
    if fight.over:
        verdict = f"Victory for {listed(fight.winners)}" if fight.winners else "The fight is drawn"
        outcome = replace(outcome, verdict=(verdict,))
    return fight, outcome


def _changes_of_condition(before: Fight, after: Fight) -> list[str]:
    """These decide fights, so they go in the line that is always shown."""
    changes = []
    for was, now in zip(before.fighters, after.fighters, strict=False):
        if now.absolution and not was.absolution:
            changes.append(f"{now.name} reaches Absolution")
        elif now.exhausted != was.exhausted:
            changes.append(f"{now.name} is {'' if now.exhausted else 'no longer '}Exhausted")
    return changes


def apply_all(fight: Fight, several: Sequence[moves.Move]) -> Played:
    """Play moves that are posted together. The outcome's lead has a line for each."""
    outcomes = []
    for move in several:
        fight, outcome = apply(fight, move)
        outcomes.append((getattr(move, "by", ""), outcome))
    if len(outcomes) == 1:
        return fight, outcome
    leads = ((name, each.lead or each.headline) for name, each in outcomes)
    lines = [
        line for _, each in outcomes for line in (*[each.headline] * bool(each.lead), *each.lines)
    ]
    return fight, Outcome(
        headline=counted(len(several), "move"),
        lead="\n".join(
            lead if lead.startswith(name) else f"{name}: {lead}" for name, lead in leads
        ),
        lines=tuple(lines),
        verdict=outcome.verdict,
    )


def _reset_timeouts(fight: Fight, move: moves.Move) -> Fight:
    """Reset the fighter's run of time-outs when it takes a turn, unless the pass was forced."""
    takes_turn = isinstance(move, moves.AnyMoveAction | moves.Simple | moves.Pass)
    if takes_turn and (name := getattr(move, "by", "")) in fight.may_act:
        fighter = fight.fighter(name)
        if fighter.timeouts and fighter.allows != "none":
            return fight.with_fighter(replace(fighter, timeouts=0))
    return fight


def _play(fight: Fight, move: moves.Move) -> Played:
    if isinstance(move, moves.AnyMoveAction):
        return actions.act(fight, move)
    if isinstance(move, moves.Narration):
        return narrate(fight, move)
    if isinstance(move, JoinLeaveOrEnd):
        return _join_leave_or_end(fight, move)
    match move:
        case moves.React():
            return answers.react(fight, move)
        case moves.Allow():
            return answers.allow(fight, [move.by], [f"{move.by} allows it"])
        case moves.Simple():
            return _simple(fight, move.by)
        case moves.Pass():
            return _turn_over(fight, move.by, f"{move.by} passes")
        case _:
            return _timeout(fight)


def _join_leave_or_end(fight: Fight, move: JoinLeaveOrEnd) -> Played:
    match move:
        case moves.Yield():
            return _leave(fight, move.by, "yielded", f"{move.by} yields")
        case moves.Remove():
            return _leave(fight, move.target, "removed", f"{move.target} is removed from the fight")
        case moves.End():
            headline = f"{move.by} ends the fight: every opponent is Exhausted"
            return ended(fight, fight.fighter(move.by).side), Outcome(headline=headline)
        case moves.Victory():
            return ended(fight, move.side), Outcome(headline="The narrator ends the fight")
        case moves.Draw():
            headline = f"{move.by} calls it off: all are Exhausted" if move.by else "A draw"
            return ended(fight, None), Outcome(headline=headline)
        case moves.Join():
            newcomer = replace(Fighter.entering(move.character), arriving=True)
            headline = f"{newcomer.name} will enter when this Rotation ends"
            return replace(fight, fighters=(*fight.fighters, newcomer)), Outcome(headline=headline)


def _simple(fight: Fight, name: str) -> Played:
    if name in fight.may_act:
        return _turn_over(fight, name, f"{name} makes a Simple Action")
    fight = fight.with_fighter(replace(fight.fighter(name), extra_action_used=True))
    return fight, Outcome(headline=f"{name} makes the extra Simple Action of the Rotation")


def _timeout(fight: Fight) -> Played:
    """A time-out allows the waiting clashes, and passes for all who have yet to act."""
    late, outcomes = fight.ready, []
    if fight.pending:
        note = f"{listed(fight.asked)} did not answer in time, which allows it"
        fight, outcome = answers.allow(fight, fight.asked, [note])
        outcomes.append(outcome)
    for name in late:
        if name in fight.may_act:
            fight, outcome = _missed_turn(fight, name)
            outcomes.append(outcome)
    first, *others = outcomes
    more = [each.headline for each in others]
    return fight, replace(
        first,
        headline=". ".join([first.headline, *more]),
        lead=first.lead and ". ".join([first.lead, *more]),
        lines=tuple(line for each in outcomes for line in each.lines),
    )


def _missed_turn(fight: Fight, name: str) -> Played:
    """The third in a row yields."""
    missed = fight.fighter(name).timeouts + 1
    fight = fight.with_fighter(replace(fight.fighter(name), timeouts=missed))
    if missed >= TIMEOUTS_TO_YIELD:
        headline = f"{name} yields: {TIMEOUTS_TO_YIELD} turns in a row have run out"
        return _leave(fight, name, "yielded", headline)
    return _turn_over(fight, name, f"{name} passes: time ran out ({missed} of {TIMEOUTS_TO_YIELD})")


def _leave(fight: Fight, name: str, how: Literal["yielded", "removed"], headline: str) -> Played:
    """A waiting clash that loses its actor or target is dropped, and the actor's turn ends."""
    notes: Notes = []
    fight, _ = answers.settle(fight.with_fighter(replace(fight.fighter(name), left=how)), notes)
    return fight, Outcome(headline=headline, lines=tuple(notes))


def _turn_over(fight: Fight, name: str, headline: str) -> Played:
    notes: Notes = []
    fight = resume_clock(fight, notes, name)
    return fight, Outcome(headline=headline, lines=tuple(notes))
