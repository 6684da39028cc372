"""What a ruling does to a war. The board has locked it and checked who is ruling."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from board.models import Match, Punishment
from board.records import RefusedMove
from board.referee import Refusal
from board.services import log, posts
from board.time import now
from jimothy.models import Belligerent, LevelPenalty, Nation, War
from jimothy.rules import moves
from jimothy.rules.record import RECORD, STATE, replay
from jimothy.rules.stat_block import StatBlock, fault, levels_away
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL
from jimothy.services import declarations, fighting, ledger, nations
from jimothy.services.standing import stand

INSTEAD = "Void this war or correct the levels instead."


def sheets(match: War) -> dict[str, object]:
    return {each.name: str(each.nation.stat_block) for each in match.belligerents}


def resume(match: War) -> None:
    """A war that is put back before its first attack still counts as started, so a clock runs."""
    if not match.position().started:
        began = match.entries.filter(move__isnull=False).earliest("number").move or {}
        opening = RECORD.load((match.opening or {}) | {"started_at": began["at"]})
        match.opening, match.state = RECORD.dump(opening), STATE.dump(opening.opening)
    try:
        replay(match.record())
    except RefusedMove as refused:
        raise Refusal(f"That turn can no longer stand. {refused.reason}") from refused
    state = match.position()
    if state.over:
        ledger.lock_nations(match)
        ledger.record_result(match, state)
        stand(match)
    else:
        fighting.play(match, moves.Clock(at=now(), deadline=now() + state.house_rules.turn_limit))
        if match.practice:
            fighting.answer_in_practice(match, match.entry_count)


def set_deadline(match: War, deadline: datetime, *, freeze: bool) -> None:
    if match.state and match.deadline is None:
        fighting.play(match, _after_a_pause(match, deadline))
    elif match.state:
        on_turn = match.belligerent(match.position().turn or "").nation
        extend_with_limit(match, deadline, on_turn.defense_forces if freeze else None)
    else:
        match.answer_by = deadline
        stand(match)
        posts.touch(match.thread)


def _after_a_pause(war: War, deadline: datetime) -> moves.Clock:
    """While the thread was locked, the time before a limit stood still too."""
    state = war.position()
    if not (state.limit_after and state.deadline):
        return moves.Clock(at=now(), deadline=deadline)
    after = state.limit_after + (deadline - state.deadline)
    return moves.Clock(
        at=now(), deadline=deadline, defense_forces=state.forces_limit, limit_after=after
    )


def extend_with_limit(war: War, deadline: datetime, limit: Decimal | None) -> None:
    """An attack after the old deadline counts Defense Forces no higher than the limit."""
    after = None if limit is None else war.position().deadline
    clock = moves.Clock(at=now(), deadline=deadline, defense_forces=limit, limit_after=after)
    fighting.play(war, clock)


def correct_health(match: War, name: str, health: int) -> None:
    _play(match, moves.SetHp(at=now(), target=name, hp=health))


def forfeit(match: War, name: str) -> None:
    _play(match, moves.Forfeit(at=now(), by=name))


def draw(match: War) -> None:
    _play(match, moves.Peace(at=now()))


def void(match: War) -> None:
    reverse_result(match, reopening=False)
    match.status = Match.Status.RUNNING
    fighting.play(match, moves.Void(at=now()))


def _play(war: War, move: moves.Move) -> None:
    """The rules do not know that a locked thread's clock stands still, so they are told first."""
    if war.time_left is not None:
        fighting.play(war, _after_a_pause(war, now() + war.time_left))
    fighting.play(war, replace(move, at=now()))


def reverse_result(match: War, *, reopening: bool) -> None:
    ledger.lock_nations(match)
    if reopening:
        try:
            declarations.check_sides(
                [(each.nation, each.side) for each in match.belligerents], match.pk
            )
        except Refusal as refusal:
            raise Refusal(f"{refusal} So this one cannot be reopened. {INSTEAD}") from refusal
    for each in match.belligerents:
        _take_back_levels(match, each.nation, match.position().army(each.name).nation.advanced)
        each.result = ""
        if each.debt == Belligerent.Debt.OWED:  # what has been paid stays paid
            each.debt = each.debt_awaits = ""
        each.save()
        ledger.recount(each.nation)
    log.clear_draw_offers(match.belligerents)


def _take_back_levels(war: War, nation: Nation, was_advanced: bool) -> None:
    lines = war.level_changes.filter(nation=nation)
    levels, hp, modifier = (sum(getattr(x, f) for x in lines) for f in ("levels", "hp", "modifier"))
    if not levels:
        return
    exact = StatBlock(nation.level - levels, nation.max_hp - hp, nation.modifier - modifier)
    # Later wars may have used up what this one gave.
    after = levels_away(nation.stat_block, -levels) if fault(exact) else exact
    ledger.write(nation, after, "The result was taken back by a ruling", war)
    if was_advanced and levels < 0 and after.level == ADVANCED_COMBAT_LEVEL:
        nation.advanced = True  # losing the level is what switched it off


def pardon(punishment: Punishment) -> None:
    penalty = LevelPenalty.objects.get(pk=punishment.pk)
    with nations.locked(penalty.nation) as nation:
        after = levels_away(nation.stat_block, penalty.levels)
        ledger.write(nation, after, "A level penalty ended")
