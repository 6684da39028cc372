"""Plays one move of a fight."""

from dataclasses import replace
from typing import Literal

from board.referee import listed
from gank.rules import actions, moves
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.legality import check
from gank.rules.narration import narrate
from gank.rules.outcome import Outcome, Played
from gank.rules.turns import Notes, ended, on_turn, resume_clock

TIMEOUTS_TO_YIELD = 3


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


def _reset_timeouts(fight: Fight, move: moves.Move) -> Fight:
    """Reset the fighter's run of time-outs when it takes a turn, unless the pass was forced."""
    fighter = on_turn(fight)
    takes_turn = isinstance(move, moves.AnyMoveAction | moves.Simple | moves.Pass)
    if takes_turn and getattr(move, "by", None) == fighter.name and fighter.allows != "none":
        return fight.with_fighter(replace(fighter, timeouts=0))
    return fight


def _play(fight: Fight, move: moves.Move) -> Played:
    if isinstance(move, moves.AnyMoveAction):
        return actions.act(fight, move)
    if isinstance(move, moves.Narration):
        return narrate(fight, move)
    if isinstance(move, moves.Yield | moves.Remove | moves.End | moves.Draw | moves.Join):
        return _join_leave_or_end(fight, move)
    match move:
        case moves.React():
            return actions.react(fight, move)
        case moves.Allow():
            return actions.allow(fight, f"{move.by} allows it")
        case moves.Simple():
            return _simple(fight, move.by)
        case moves.Pass():
            return _carried_on(fight, f"{move.by} passes", ends_turn=True)
        case _:
            return _timeout(fight)


def _join_leave_or_end(
    fight: Fight, move: moves.Yield | moves.Remove | moves.End | moves.Draw | moves.Join
) -> Played:
    match move:
        case moves.Yield():
            return _leave(fight, move.by, "yielded", f"{move.by} yields")
        case moves.Remove():
            return _leave(fight, move.target, "removed", f"{move.target} is removed from the fight")
        case moves.End():
            headline = f"{move.by} ends the fight: every opponent is Exhausted"
            return ended(fight, fight.fighter(move.by).side), Outcome(headline=headline)
        case moves.Draw():
            headline = f"{move.by} calls it off: all are Exhausted" if move.by else "A draw"
            return ended(fight, None), Outcome(headline=headline)
        case moves.Join():
            newcomer = replace(Fighter.entering(move.character), arriving=True)
            headline = f"{newcomer.name} will enter when this Rotation ends"
            return replace(fight, fighters=(*fight.fighters, newcomer)), Outcome(headline=headline)


def _simple(fight: Fight, name: str) -> Played:
    if name == fight.turn:
        return _carried_on(fight, f"{name} makes a Simple Action", ends_turn=True)
    fight = fight.with_fighter(replace(fight.fighter(name), extra_action_used=True))
    return fight, Outcome(headline=f"{name} makes the extra Simple Action of the Rotation")


def _timeout(fight: Fight) -> Played:
    """A time-out allows a waiting clash, or passes the turn. The third in a row yields."""
    if fight.waiting:
        return actions.allow(fight, f"{fight.waiting_for} did not answer in time, which allows it")
    fighter = replace(on_turn(fight), timeouts=on_turn(fight).timeouts + 1)
    fight = fight.with_fighter(fighter)
    if fighter.timeouts >= TIMEOUTS_TO_YIELD:
        headline = f"{fighter.name} yields: {TIMEOUTS_TO_YIELD} turns in a row have run out"
        return _leave(fight, fighter.name, "yielded", headline)
    headline = f"{fighter.name} passes: time ran out ({fighter.timeouts} of {TIMEOUTS_TO_YIELD})"
    return _carried_on(fight, headline, ends_turn=True)


def _leave(fight: Fight, name: str, how: Literal["yielded", "removed"], headline: str) -> Played:
    """A waiting clash that loses its actor or target is dropped, and the actor's turn ends."""
    fight = fight.with_fighter(replace(fight.fighter(name), left=how))
    return _carried_on(fight, headline, ends_turn=name == fight.waiting_for)


def _carried_on(fight: Fight, headline: str, *, ends_turn: bool) -> Played:
    notes: Notes = []
    fight = resume_clock(fight, notes, ends_turn=ends_turn)
    return fight, Outcome(headline=headline, lines=tuple(notes))
