"""Playing an encounter's moves."""

from dataclasses import replace
from datetime import datetime, timedelta

from board.fights import lifecycle, log
from board.fights.choice import Submission
from board.fights.interfaces import RefereeMove, Step
from board.models import Post
from board.referee import NotAllowed, Refusal
from board.time import now
from gank.encounters import rewards
from gank.models import Character, Combatant, Encounter
from gank.rules import engine, moves
from gank.rules.clash import best_reaction
from gank.rules.fight import Fight
from gank.rules.options import must_pass
from gank.rules.outcome import Played
from gank.rules.record import MOVE
from gank.rules.tactics import best_move

PRACTICE_LINES = {
    "attack": "The Straw Sailor comes at you, shedding a little as he goes.",
    "react": "He sags out of the way.",
    "pass": "He stands there, rustling.",
}


def act(submission: Submission, move: moves.PlayerMove) -> Post:
    with log.playing(Encounter, submission) as encounter:
        if move.by != submission.seat_among(encounter.joined).name:
            raise NotAllowed("You can move only for a fighter of your own in this fight.")
        if isinstance(move, moves.HarmlessClash) and move.inflicts:
            raise NotAllowed("Only a listed move or the narrator puts someone in a state.")
        return lifecycle.play(encounter, move, by=submission)


def preview(encounter: Encounter, move: moves.Move) -> Played:
    """Apply the move without saving, and add the effects on sheets to its verdict."""
    fight, outcome = engine.apply(encounter.position, move)
    if fight.over and not isinstance(move, moves.Void):
        verdict = (*outcome.verdict, *rewards.consequences(encounter, fight))
        outcome = replace(outcome, verdict=verdict)
    return fight, outcome


def step(encounter: Encounter, move: moves.Move) -> Step:
    if encounter.state is None:
        raise Refusal("The encounter has not begun.")
    before, (after, outcome) = encounter.position, preview(encounter, move)
    is_new_turn = _awaited(after) != _awaited(before)
    return Step(
        move=MOVE.dump(move),
        state=after,
        slip=outcome,
        is_last=after.over,
        deadline=full_clock(encounter) if is_new_turn else encounter.deadline,
        affects=() if after.over else _affected(before, move, after),
    )


def full_clock(encounter: Encounter) -> datetime | None:
    return now() + timedelta(hours=encounter.turn_hours) if encounter.turn_hours else None


def _awaited(fight: Fight) -> object:
    """Return a value that changes whenever the clock should restart."""
    return fight.seconds, fight.waiting_for, fight.made


def _affected(before: Fight, move: moves.Move, after: Fight) -> set[str]:
    """Return the fighters to notify, because the move affects them without giving them a turn."""
    names = {each.name for each in before.still_in if after.fighter(each.name).out}
    if isinstance(move, moves.Narration | moves.Remove):
        names.add(move.target)
    elif isinstance(move, moves.Timeout) and before.to_act:
        names.add(before.to_act)
    return names


def referee_move(encounter: Encounter) -> RefereeMove | None:
    """Return any automatic move: a practice opponent's, a standing answer, or a forced pass."""
    fight, straw = encounter.position, encounter.combatants[-1]
    if encounter.practice and fight.to_act == straw.name:
        move = best_move(fight, depth=1)
        words = PRACTICE_LINES.get(move.type, "")
        return RefereeMove(move, by=Submission(encounter.pk, straw.player, straw.pk, None, words))
    if fight.waiting:
        name = fight.waiting.target
        character, note = encounter.combatant(name).character, f"By the standing answer of {name}"
        if character is None or character.standing_answer == Character.Answer.ASK:
            return None
        reaction = best_reaction(fight.fighter(name), fight.waiting)
        if reaction and character.standing_answer == Character.Answer.BEST:
            return RefereeMove(moves.React(by=name, reaction=reaction.name), note)
        return RefereeMove(moves.Allow(by=name), note)
    if fight.turn and must_pass(fight):
        return RefereeMove(moves.Pass(by=fight.turn), f"{fight.turn} is allowed no actions")
    return None


def health_correction(encounter: Encounter, name: str, health: int) -> moves.Move:
    fighter = encounter.position.fighter(name)
    natural, change = fighter.character.natural_integrity, health - fighter.integrity
    if not change or abs(health) > natural:
        raise Refusal(f"{name} can be set to a new Integrity from {-natural} to {natural}.")
    kind = moves.Heal if change > 0 else moves.Damage
    return kind(target=name, amount=abs(change))


def resume(encounter: Encounter, deadline: datetime | None) -> None:
    """Match the seats to the position after an undo. An undone join becomes an invitation."""
    present = {fighter.name for fighter in encounter.position.fighters}
    for name in present - {seat.name for seat in encounter.combatants}:
        earlier = Combatant.objects.filter(fight=encounter, name=name).last()
        if earlier is None or (earlier.character_id and not encounter.campaign_id):
            raise Refusal(f"{name} has since left the encounter.")
        encounter.combatants.append(earlier)
    for seat in encounter.combatants:
        if seat.accepted != (seat.name in present):
            character = None if seat.accepted or not encounter.lasting else seat.character
            if character and (character.lasting_seat() or not character.is_active):
                raise Refusal(f"{seat.name} is no longer free to come back in.")
            seat.accepted = seat.name in present
            was_brought_in = bool(encounter.campaign_id or seat.character is None)
            seat.withdrawn = was_brought_in and not seat.accepted
            seat.save()
    del encounter.combatants
    encounter.deadline = deadline or full_clock(encounter)
