"""An encounter from its first turn to its end."""

from dataclasses import replace

from board.models import Match, Post
from board.notices import events
from board.referee import NotAllowed, Refusal, Slip
from board.services import log
from board.services.log import Submission
from gank.models import Character, Combatant, Encounter
from gank.rules import engine, moves
from gank.rules.clash import best_reaction
from gank.rules.fight import Fight
from gank.rules.options import must_pass
from gank.rules.outcome import Outcome, Played
from gank.rules.record import FIGHT, MOVE
from gank.rules.tactics import best_move
from gank.services import aftermath
from gank.services.standing import stand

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
        return play(encounter, move, by=submission)


def offer_draw(submission: Submission, *, offered: bool = True) -> Post:
    """An offer stands until the next move. The last fighter to agree ends the fight."""
    with log.playing(Encounter, submission) as encounter:
        seat = submission.seat_among(encounter.joined)
        check_running(encounter)
        if encounter.fight.fighter(seat.name) not in encounter.fight.still_in:
            raise Refusal(f"{seat.name} is not in the fight.")
        if offered and only_one_against_a_draw(encounter, seat):
            return play(encounter, moves.Draw(), by=submission)
        seat.offers_draw = offered
        seat.save()
        headline = f"{seat.name} {'offers' if offered else 'takes back its offer of'} a draw"
        post = log.append(encounter, Slip(headline=headline), by=submission)
        stand(encounter)
        if offered:
            events.offered(encounter, post, headline)
        return post


def only_one_against_a_draw(encounter: Encounter, seat: Combatant) -> bool:
    """A player speaks for all of their fighters."""
    agreed = {each.player_id for each in encounter.combatants if each.offers_draw or each == seat}
    seats = (encounter.combatant(fighter.name) for fighter in encounter.fight.still_in)
    return encounter.practice or all(each.player_id in agreed for each in seats)


def foresee(encounter: Encounter, move: moves.Move) -> Played:
    """What the move would do, with the lines that the site adds to the rules' own."""
    fight, outcome = engine.apply(encounter.fight, move)
    if fight.over and not isinstance(move, moves.Void):
        verdict = (*outcome.verdict, *aftermath.consequences(encounter, fight))
        outcome = replace(outcome, verdict=verdict)
    return fight, outcome


def play(encounter: Encounter, move: moves.Move, *, by: Submission | None = None) -> Post:
    """Every move of an encounter, and so every ending, comes through here."""
    check_running(encounter)
    before = _awaited(encounter.fight)
    fight, outcome = foresee(encounter, move)
    post = _write(encounter, move, fight, outcome, by)
    play_unasked(encounter)
    stand(encounter, restart_clock=_awaited(encounter.fight) != before)
    return post


def play_unasked(encounter: Encounter) -> None:
    """Standing answers, the passes of those who can do nothing else, and a practice opponent."""
    while True:
        if encounter.practice and encounter.fight.to_act == encounter.combatants[-1].name:
            _answer_in_practice(encounter, encounter.combatants[-1])
        elif unasked := _unasked_move(encounter):
            move, note = unasked
            fight, outcome = foresee(encounter, move)
            _write(encounter, move, fight, replace(outcome, lines=(*outcome.lines, note)), None)
        else:
            return


def _answer_in_practice(encounter: Encounter, straw: Combatant) -> None:
    move = best_move(encounter.fight, depth=1)
    words = PRACTICE_LINES.get(move.type, "")
    by = Submission(encounter.pk, straw.player, straw.pk, encounter.entry_count, words)
    _write(encounter, move, *foresee(encounter, move), by)


def check_running(encounter: Encounter) -> None:
    if encounter.status != Match.Status.RUNNING:
        raise Refusal("The encounter has not begun." if encounter.is_open else "The fight is over.")


def _write(
    encounter: Encounter, move: moves.Move, fight: Fight, outcome: Outcome, by: Submission | None
) -> Post:
    affected = [encounter.combatant(name) for name in _affected(encounter.fight, move, fight)]
    encounter.state = FIGHT.dump(fight)
    log.clear_draw_offers(encounter.combatants)
    if isinstance(move, moves.Void):
        encounter.status = Match.Status.CALLED_OFF
    elif fight.over:
        aftermath.record_result(encounter, fight)
    return log.append(encounter, outcome, by=by, move=MOVE.dump(move), affects=affected)


def _affected(before: Fight, move: moves.Move, after: Fight) -> set[str]:
    """Those to whom something happens that no turn of theirs will tell them of."""
    if after.over:
        return set()
    names = {each.name for each in before.still_in if after.fighter(each.name).out}
    if isinstance(move, moves.Narration | moves.Remove):
        names.add(move.target)
    elif isinstance(move, moves.Timeout) and before.to_act:
        names.add(before.to_act)
    return names


def _unasked_move(encounter: Encounter) -> tuple[moves.Move, str] | None:
    fight = encounter.fight
    if fight.waiting:
        name = fight.waiting.target
        character = encounter.combatant(name).character
        if character is None or character.standing_answer == Character.Answer.ASK:
            return None
        reaction = best_reaction(fight.fighter(name), fight.waiting)
        if reaction and character.standing_answer == Character.Answer.BEST:
            return moves.React(by=name, reaction=reaction.name), f"By the standing answer of {name}"
        return moves.Allow(by=name), f"By the standing answer of {name}"
    if fight.turn and must_pass(fight):
        return moves.Pass(by=fight.turn), f"{fight.turn} is allowed no actions"
    return None


def _awaited(fight: Fight) -> object:
    """When this changes, somebody has something new to answer, and gets a full clock."""
    return fight.seconds, fight.waiting_for, fight.made
