"""Playing an encounter's moves."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from accounts.models import User
from board.fights import lifecycle, log, notifications
from board.fights.choice import Submission
from board.fights.interfaces import RefereeMove, Step
from board.models import Post
from board.referee import NotAllowed, Refusal, Slip, listed
from board.time import now
from gank.encounters import rewards
from gank.encounters.progress import passing, with_stunts
from gank.models import Character, Combatant, Encounter
from gank.rules import engine, moves
from gank.rules.clash import Clash, best_reaction
from gank.rules.fight import Fight
from gank.rules.options import must_pass
from gank.rules.outcome import Played
from gank.rules.record import MOVE
from gank.rules.tactics import best_move

PRACTICE_LINES = {
    "attack": "The Straw Sailor comes at you, shedding a little as he goes.",
    "react": "He sags out of the way.",
    "assist": "He squints, and winds up his mop.",
    "pass": "He stands there, rustling.",
}


Several = tuple[moves.Move, ...]  # moves that are posted together
NOT_FOR_A_STAND_IN = moves.Yield | moves.Flee | moves.Draw


def act(submission: Submission, move: moves.PlayerMove) -> Post:
    with log.playing(Encounter, submission) as encounter:
        seat = next((each for each in encounter.joined if each.pk == submission.seat_id), None)
        if seat is None or move.by != seat.name:
            raise NotAllowed("You can move only for a fighter of your own in this fight.")
        _check_move(encounter, seat, move)
        if seat.player_id == submission.player.pk:
            return lifecycle.play(encounter, move, by=submission)
        if not may_stand_in(encounter, submission.player, seat) or isinstance(
            move, NOT_FOR_A_STAND_IN
        ):
            raise NotAllowed("You can move only for a fighter of your own in this fight.")
        post = lifecycle.play(encounter, move, by=submission, annotate=_by_a_stand_in)
        notifications.affected(encounter, post, f"A stand-in has played {seat}", [seat.player_id])
        return post


def may_stand_in(encounter: Encounter, player: User, seat: Combatant) -> bool:
    """Whether the player may take the turn of another player's character."""
    if seat.character is None or seat.is_the_narrators or encounter.tournament_id:
        return False
    return encounter.is_narrated_by(player) or seat.character.stand_in_id == player.pk


def _by_a_stand_in(slip: Slip) -> Slip:
    return replace(slip, lead=f"{slip.lead or slip.headline} (played by a stand-in)")


def act_together(submission: Submission, several: Sequence[moves.PlayerMove]) -> Post:
    """Play the moves of several of the sender's fighters, as one post."""
    with log.playing(Encounter, submission) as encounter:
        own = {it.name: it for it in encounter.joined if it.player_id == submission.player.pk}
        for move in several:
            if move.by not in own:
                raise NotAllowed("You can move only for a fighter of your own in this fight.")
            _check_move(encounter, own[move.by], move)
        return lifecycle.play(encounter, tuple(several), by=submission)


def _check_move(encounter: Encounter, seat: Combatant, move: moves.PlayerMove) -> None:
    if isinstance(move, moves.HarmlessClash) and move.inflicts:
        raise NotAllowed("Only a listed move or the narrator puts someone in a state.")
    if seat in with_stunts(encounter) and not isinstance(move, moves.Yield):
        raise Refusal(f"{seat}’s stunt is waiting for an answer. Withdraw it first.")


def keep_passing(submission: Submission, *, passes: bool = True) -> Post:
    """Pass every turn from now on, until the fighter is no longer Exhausted."""
    with lifecycle.under_way(submission) as (encounter, seat):
        assert isinstance(encounter, Encounter)
        assert isinstance(seat, Combatant)
        if passes and not encounter.position.fighter(seat.name).exhausted:
            raise Refusal(f"{seat} is not Exhausted.")
        seat.keeps_passing = passes
        seat.save(update_fields=["keeps_passing"])
        if passes:
            return lifecycle.play(encounter, moves.Pass(by=seat.name), by=submission)
        slip = Slip(headline=f"{seat} takes turns again")
        return log.append(encounter, slip, by=submission)


def preview(encounter: Encounter, move: moves.Move | Several) -> Played:
    """Apply the move without saving, and add the effects on sheets to its verdict."""
    several = move if isinstance(move, tuple) else (move,)
    fight, outcome = engine.apply_all(encounter.position, several)
    if fight.over and not isinstance(move, moves.Void):
        verdict = (*outcome.verdict, *rewards.consequences(encounter, fight))
        outcome = replace(outcome, verdict=verdict)
    return fight, outcome


def step(encounter: Encounter, move: moves.Move | Several) -> Step:
    if encounter.state is None:
        raise Refusal("The encounter has not begun.")
    before, (after, outcome) = encounter.position, preview(encounter, move)
    several = move if isinstance(move, tuple) else (move,)
    first, *more = map(MOVE.dump, several)
    if with_stunts(encounter, after):
        deadline = None
    elif _awaited(after) != _awaited(before) or isinstance(move, moves.Timeout):
        deadline = full_clock(encounter)
    else:
        deadline = encounter.deadline or full_clock(encounter)
    return Step(
        move={"type": "together", "moves": [first, *more]} if more else first,
        state=after,
        slip=outcome,
        is_last=after.over,
        deadline=deadline,
        affects=() if after.over else _affected(before, several, after),
    )


def full_clock(encounter: Encounter) -> datetime | None:
    return now() + timedelta(hours=encounter.turn_hours) if encounter.turn_hours else None


def _awaited(fight: Fight) -> object:
    """Return a value that changes whenever the clock should restart."""
    if fight.turn is None:
        return None
    first = fight.fighter(fight.turn)
    if fight.turn_order == "sides":  # a side shares one clock, and its last targets get their own
        return fight.rotation, first.side, not fight.ready
    return fight.seconds, fight.waiting_for, first.made


def _affected(before: Fight, several: Several, after: Fight) -> set[str]:
    """Return the fighters to notify, because the move affects them without giving them a turn."""
    names = {each.name for each in before.still_in if after.fighter(each.name).out}
    for move in several:
        if isinstance(move, moves.Narration | moves.Remove):
            names.add(move.target)
        elif isinstance(move, moves.Timeout):
            names |= {*before.ready, *before.asked}
    return names


def referee_move(encounter: Encounter) -> RefereeMove | None:
    """Return any automatic move: a practice opponent's, a standing answer, or a pass."""
    fight, straw = encounter.position, encounter.combatants[-1]
    if encounter.practice and fight.to_act == straw.name:
        move = best_move(fight, depth=1)
        words = PRACTICE_LINES.get(move.type, "")
        return RefereeMove(move, by=Submission(encounter.pk, straw.player, straw.pk, None, words))
    for clash in fight.pending:
        if answer := _standing_answer(encounter, clash):
            return RefereeMove(answer, f"By the standing answer of {clash.target}")
    for seat in encounter.joined:
        if seat.keeps_passing and not fight.fighter(seat.name).exhausted:
            seat.keeps_passing = False
            seat.save(update_fields=["keeps_passing"])
    # Only once their allies have acted, since one of those may heal or free them.
    if fight.ready and fight.ready == passing(encounter):
        names, passes = listed(fight.ready), tuple(moves.Pass(by=name) for name in fight.ready)
        is_forced = all(must_pass(fight, name) for name in fight.ready)
        verb = "is" if len(passes) == 1 else "are"
        why = "allowed no actions" if is_forced else "in no state to fight"
        return RefereeMove(passes, f"{names} {verb} {why}")
    return None


def _standing_answer(encounter: Encounter, clash: Clash) -> moves.PlayerMove | None:
    """A creature, or a copy of one of the cast, always makes its best Reaction."""
    name, character = clash.target, encounter.combatant(clash.target).character
    answer = character.standing_answer if character else Character.Answer.BEST
    if answer == Character.Answer.ASK:
        return None
    reaction = best_reaction(encounter.position.fighter(name), clash)
    if reaction and answer == Character.Answer.BEST:
        return moves.React(by=name, reaction=reaction.name)
    return moves.Allow(by=name)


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
    Combatant.objects.filter(fight=encounter).update(stunt=None, keeps_passing=False)
    del encounter.combatants
    encounter.deadline = deadline or full_clock(encounter)
