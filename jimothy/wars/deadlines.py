"""Changing a war's deadline. Once the war has started, each change is a `Clock` move."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from board.fights import lifecycle
from board.records import RefusedMove
from board.referee import Refusal
from board.time import now
from jimothy.models import War
from jimothy.rules import moves
from jimothy.rules.record import RECORD, replay


def set_deadline(war: War, deadline: datetime) -> None:
    if war.state is None:
        war.deadline = deadline
    elif war.deadline is None:
        lifecycle.play(war, _after_a_pause(war, deadline))
    else:
        extend_with_limit(war, deadline, None)


def _after_a_pause(war: War, deadline: datetime) -> moves.Clock:
    """A limit on Defense Forces begins later by as long as the clock was stopped."""
    state = war.position()
    if not (state.limit_after and state.deadline):
        return _clock(war, deadline=deadline)
    after = state.limit_after + (deadline - state.deadline)
    return _clock(war, deadline=deadline, defense_forces=state.forces_limit, limit_after=after)


def extend_with_limit(war: War, deadline: datetime, limit: Decimal | None) -> None:
    """An attack after the old deadline counts Defense Forces no higher than the limit."""
    after = None if limit is None else war.position().deadline
    clock = _clock(war, deadline=deadline, defense_forces=limit, limit_after=after)
    lifecycle.play(war, clock)


def resume(war: War, deadline: datetime | None) -> None:
    """Restarts the clock after an undo. A war undone to before its first attack stays started."""
    if not (war.position().started or war.position().over):
        began = war.entries.filter(move__isnull=False).earliest("number").move or {}
        opening = RECORD.load((war.opening or {}) | {"started_at": began["at"]})
        war.opening = RECORD.dump(opening)
        war.set_state(opening.opening)
    try:
        replay(war.record())
    except RefusedMove as refused:
        raise Refusal(f"That turn can no longer stand. {refused.reason}") from refused
    if (state := war.position()).over or (deadline and deadline == state.deadline):
        return
    full_clock = _clock(war, deadline=now() + state.house_rules.turn_limit)
    lifecycle.play(war, _after_a_pause(war, deadline) if deadline else full_clock)


def _clock(war: War, **terms: Any) -> moves.Clock:
    return moves.Clock(at=now(), set_back=now() < (war.position().moved_at or now()), **terms)
