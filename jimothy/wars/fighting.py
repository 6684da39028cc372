"""A war from its start to its end."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from board.fights import lifecycle, log
from board.fights.choice import Submission
from board.fights.interfaces import RefereeMove, Step
from board.models import Entry, Post
from board.referee import Refusal, Slip
from board.time import now
from jimothy.models import Belligerent, Nation, War
from jimothy.nations import ledger
from jimothy.regions import eligibility
from jimothy.rules import engine, moves
from jimothy.rules.engine import Outcome
from jimothy.rules.record import MOVE, RECORD, Record
from jimothy.rules.state import WarState
from jimothy.wars import forces, rewards

PRACTICE_LINES = (
    "The scarecrows advance, as far as the wind allows.",
    "A volley of turnips darkens a small part of the sky.",
    "The haystack division rolls downhill, more or less at you.",
)
PROVISIONAL = "No level changes until an officer, or every nation’s player, confirms it."
STAKES_DROPPED = "Not everyone agreed to the stakes, so there are none"


def attack(
    submission: Submission,
    *,
    defense_forces: Decimal | None = None,
    special: bool = False,
    target: str | None = None,
    replaced: dict[str, str | None] | None = None,
) -> Post:
    """`replaced` holds the nation's Defense Forces from before a standing order changed them."""

    def annotate(outcome: Any) -> Slip:
        return replace(outcome, replaced=outcome.replaced or replaced)  # type: ignore[no-any-return]

    with log.playing(War, submission) as war:
        seat = submission.seat_among(war.belligerents)
        move = attack_by(seat, defense_forces=defense_forces, special=special, target=target)
        post = lifecycle.play(war, move, by=submission, annotate=annotate)
        if not war.practice and move.defense_forces is not None:
            report_forces(seat.nation, move.defense_forces)
        if war.is_mirrored:
            _await_copy(war, seat)
        return post


def _await_copy(war: War, seat: Belligerent) -> None:
    """An opponent on the RMB cannot see the attack until its player copies it there."""
    seat.plays_here = True
    seat.save(update_fields=["plays_here"])
    rmb_war, turn = war.rmb_war, war.position().turn
    waiting = [war.belligerent(turn)] if turn else war.belligerents  # all, if the war is over
    rmb_war.awaits_copy = bool(rmb_war.rmb) and not all(it.plays_here for it in waiting)


def needs_confirming(war: War, state: WarState) -> bool:
    return war.is_mirrored and bool(state.winners) and not war.rmb_war.counts_at_once


def replaced_by(nation: Nation, figure: Decimal) -> dict[str, str | None] | None:
    """What an undo must restore if this figure replaces the nation's Defense Forces."""
    had = nation.defense_forces
    return None if had == figure else {"defense_forces": None if had is None else str(had)}


def report_forces(nation: Nation, figure: Decimal) -> None:
    """Stores the latest figure that the player gave, which their standing orders then use."""
    if figure != nation.defense_forces:
        Nation.objects.filter(pk=nation.pk).update(defense_forces=figure, fetched_at=None)


def on_rewind(war: War, undone: QuerySet[Entry], restored: QuerySet[Entry]) -> None:
    """Restores the Defense Forces that undone moves replaced, unless they have changed since."""
    for entries, is_undone in ((undone.reverse(), True), (restored, False)):
        for move, outcome in entries.values_list("move", "outcome"):
            if move and (replaced := outcome.get("replaced")):
                figures = move["defense_forces"], replaced["defense_forces"]
                expected, due = figures if is_undone else reversed(figures)
                nation = Nation.objects.filter(pk=war.belligerent(move["by"]).nation_id)
                nation.filter(defense_forces=expected).update(defense_forces=due, fetched_at=None)
    if undone.filter(outcome__drops_stakes=True).exists():
        log.append(war, Slip(headline="The war has started, so it still has no stakes"))
    if war.is_mirrored and undone.filter(move__type="attack").exists():
        war.rmb_war.awaits_copy = False


def referee_move(war: War) -> RefereeMove | None:
    """The practice opponent's attack."""
    straw = war.belligerents[1]
    if not war.practice or war.position().turn != straw.name:
        return None
    words = PRACTICE_LINES[(war.entry_count - 1) % len(PRACTICE_LINES)]
    by = Submission(war.pk, straw.player, straw.pk, None, words)
    return RefereeMove(attack_by(straw, straw.nation.defense_forces), by=by)


def is_on_turn(war: War, name: str) -> bool:
    return war.is_open and war.all_accepted and war.position(name).turn == name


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
        return lifecycle.play(war, moves.Surrender(by=seat.name, at=now()), by=submission)


def impose_peace(submission: Submission) -> Post:
    with log.playing(War, submission) as war:
        seat = submission.seat_among(war.belligerents)
        return lifecycle.play(war, moves.ImposedPeace(by=seat.name, at=now()), by=submission)


def preview(war: War, move: moves.Move) -> tuple[WarState, Outcome]:
    """What the move would do, with the lines that the site adds to the rules' own."""
    if war.state is None:
        eligibility.check([each.nation for each in war.belligerents], war.rules_version)
    before = war.position(striker=getattr(move, "by", ""))
    state, outcome = engine.apply(before, move)
    lines = outcome.lines
    if isinstance(move, moves.Attack) and move.defense_forces is not None:
        nation, previous = war.belligerent(move.by).nation, before.army(move.by).defense_forces
        lines += (forces.source(nation, previous, move.defense_forces),)
        outcome = replace(outcome, share="Copy for the regional message board")
        if not war.practice:
            outcome = replace(outcome, replaced=replaced_by(nation, move.defense_forces))
    if drops_the_stakes(war):
        outcome = replace(outcome, lead=f"{outcome.headline}. {STAKES_DROPPED}", drops_stakes=True)
    if war.state is None:
        lines += tuple(ledger.closing_choices(war))
    verdict = outcome.verdict + tuple(rewards.new_stat_blocks(war, state))
    if war.is_friendly and state.winners:
        verdict = (outcome.verdict[0], "It was a friendly, so no level changes.")
    if needs_confirming(war, state):
        verdict = (f"{outcome.verdict[0]}, provisionally", PROVISIONAL)
    if state.winners and war.stakes_agreed:
        verdict += ("The stakes are now owed.",)
    return state, replace(outcome, lines=lines, verdict=verdict)


def drops_the_stakes(war: War) -> bool:
    """Whether starting the war now would discard stakes that not everyone has agreed to."""
    return war.state is None and bool(war.stakes) and not war.stakes_agreed


def step(war: War, move: moves.Move) -> Step:
    """A war that is not compulsory starts with its first attack."""
    striker, (state, outcome) = getattr(move, "by", ""), preview(war, move)
    if not (war.all_accepted or war.state or isinstance(move, moves.Ignored)):
        raise Refusal("Not every nation has accepted the war yet.")
    fallen = [army.name for army in war.position().still_in if state.army(army.name).out]
    told = [each.name for each in war.belligerents] if drops_the_stakes(war) else fallen
    return Step(
        move=MOVE.dump(move),
        state=state,
        slip=outcome,
        is_last=state.over,
        deadline=state.deadline,
        affects=() if state.over else told,
        only_time=isinstance(move, moves.Clock),
        opening=None if war.state else RECORD.dump(war.opening_now(striker)),
    )


def start_with_a_clock(war: War, opening: Record, slip: Slip, by: Submission | None = None) -> Post:
    """Start it before any attack, with a clock. The caller has locked the nations."""
    return lifecycle.start(war, RECORD.dump(opening), slip, opening.opening.deadline, by)


def on_start(war: War) -> None:
    """The war keeps today's house rules, and only those stakes that all have agreed to."""
    war.house_rules = war.rules_version
    if not war.stakes_agreed:
        war.stakes = ""
    if not (war.practice or war.is_mirrored):
        eligibility.check([each.nation for each in war.belligerents], war.rules_version)
    for each in () if war.practice or war.is_friendly else war.belligerents:
        ledger.close_choice(each.nation, war)
