"""A war from its start to its end."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from board.models import Match, Post
from board.notices import events
from board.referee import Refusal, Slip
from board.services import log
from board.services.log import Submission
from board.time import now
from jimothy import eligibility, forces
from jimothy.models import Belligerent, Nation, War
from jimothy.rules import engine, legality, moves
from jimothy.rules.engine import Outcome
from jimothy.rules.record import MOVE, RECORD, STATE, Record
from jimothy.rules.state import State
from jimothy.services import ledger
from jimothy.services.standing import stand

PRACTICE_LINES = (
    "The scarecrows advance, as far as the wind allows.",
    "A volley of turnips darkens a small part of the sky.",
    "The haystack division rolls downhill, more or less at you.",
)
STAKES_DROPPED = "Not everyone agreed to the stakes, so there are none"


def attack(
    submission: Submission,
    *,
    defense_forces: Decimal | None = None,
    special: bool = False,
    target: str | None = None,
) -> Post:
    with log.playing(War, submission) as war:
        seat = submission.seat_among(war.belligerents)
        move = attack_by(seat, defense_forces=defense_forces, special=special, target=target)
        post = play(war, move, by=submission)
        if war.practice:
            answer_in_practice(war, war.entry_count - 1)
        else:
            report_forces(seat.nation, move.defense_forces)
        return post


def report_forces(nation: Nation, figure: Decimal) -> None:
    """The figure that a player last gave anywhere is the one that their standing orders use."""
    if figure != nation.defense_forces:
        Nation.objects.filter(pk=nation.pk).update(defense_forces=figure, fetched_at=None)


def answer_in_practice(war: War, turn: int) -> None:
    straw = war.belligerents[1]
    if war.position().turn == straw.name:
        words = PRACTICE_LINES[turn % len(PRACTICE_LINES)]
        play(
            war,
            attack_by(straw, straw.nation.defense_forces),
            by=Submission(war.pk, straw.player, straw.pk, turn, words),
        )


def attack_by(seat: Belligerent, defense_forces: Decimal | None = None, **aim: Any) -> moves.Attack:
    """A figure from NationStates cannot be replaced by a typed one."""
    if forces.are_fetched(seat.nation):
        defense_forces = seat.nation.defense_forces
    if defense_forces is None:
        raise Refusal("Give your Defense Forces.")
    return moves.Attack(by=seat.name, at=now(), defense_forces=defense_forces, **aim)


def surrender(submission: Submission) -> Post:
    with log.playing(War, submission) as war:
        seat = submission.seat_among(war.belligerents)
        return play(war, moves.Surrender(by=seat.name, at=now()), by=submission)


def impose_peace(submission: Submission) -> Post:
    with log.playing(War, submission) as war:
        seat = submission.seat_among(war.belligerents)
        return play(war, moves.ImposedPeace(by=seat.name, at=now()), by=submission)


def offer_peace(submission: Submission, *, offered: bool = True) -> Post:
    """An offer stands until the next move. The last nation to agree ends the war."""
    with log.playing(War, submission) as war:
        seat = submission.seat_among(war.belligerents)
        legality.check(war.position(), moves.Peace(at=now()))
        if war.position().army(seat.name).out:
            raise Refusal(f"{seat.name} is out of the war.")
        if offered and only_one_against_peace(war, seat):
            return play(war, moves.Peace(at=now()), by=submission)
        seat.offers_draw = offered
        seat.save()
        headline = f"{seat.name} {'offers' if offered else 'takes back its offer of'} peace"
        post = log.append(war, Slip(headline=headline), by=submission)
        stand(war)
        if offered:
            events.offered(war, post, headline)
        return post


def only_one_against_peace(war: War, seat: Belligerent) -> bool:
    others = (army.name for army in war.position().still_in if army.name != seat.name)
    return war.practice or all(war.belligerent(name).offers_draw for name in others)


def foresee(war: War, move: moves.Move) -> tuple[State, Outcome]:
    """What the move would do, with the lines that the site adds to the rules' own."""
    if war.state is None:
        eligibility.check([each.nation for each in war.belligerents], war.rules_version)
    before = war.position(striker=getattr(move, "by", ""))
    state, outcome = engine.apply(before, move)
    lines = outcome.lines
    if isinstance(move, moves.Attack):
        nation, previous = war.belligerent(move.by).nation, before.army(move.by).defense_forces
        lines += (forces.source(nation, previous, move.defense_forces),)
        outcome = replace(outcome, share="Copy for the regional message board")
    if war.state is None and war.stakes and not war.stakes_agreed:
        lines += (STAKES_DROPPED,)
    if war.state is None:
        lines += tuple(ledger.closing_choices(war))
    verdict = outcome.verdict + tuple(ledger.new_stat_blocks(war, state))
    if state.winners and war.stakes_agreed:
        verdict += ("The stakes are now owed.",)
    return state, replace(outcome, lines=lines, verdict=verdict)


def play(war: War, move: moves.Move, *, by: Submission | None = None) -> Post:
    """Every move of a war, and so every ending, comes through here."""
    if not war.is_open:
        raise Refusal("The war is over.")
    state, outcome = foresee(war, move)
    if war.state is None or state.over:  # only a start or an end touches the stat blocks
        ledger.lock_nations(war)
        state, outcome = foresee(war, move)
    if war.state is None:
        if not (war.all_accepted or isinstance(move, moves.Ignored)):
            raise Refusal("Not every nation has accepted the war yet.")
        start(war, war.opening_now(striker=getattr(move, "by", "")))
    fallen = [a.name for a in war.position().still_in if state.army(a.name).out and not state.over]
    war.state = STATE.dump(state)
    if not isinstance(move, moves.Clock):
        log.clear_draw_offers(war.belligerents)
    elif war.takeback and war.takeback_is_open:  # more time answers no request
        war.takeback["at_move"] = war.entry_count + 1
    if isinstance(move, moves.Void):
        war.status = Match.Status.CALLED_OFF
    elif state.over:
        ledger.record_result(war, state)
    post = log.append(
        war, outcome, by=by, move=MOVE.dump(move), affects=map(war.belligerent, fallen)
    )
    stand(war)
    return post


def start(war: War, opening: Record) -> None:
    """Freeze the stat blocks and the house rules. The caller has locked the nations."""
    war.house_rules = war.rules_version
    war.opening, war.state = RECORD.dump(opening), STATE.dump(opening.opening)
    war.status = Match.Status.RUNNING
    if not war.stakes_agreed:
        war.stakes = ""
    if war.practice:
        return
    eligibility.check([each.nation for each in war.belligerents], war.rules_version)
    for each in war.belligerents:
        ledger.close_choice(each.nation, war)
