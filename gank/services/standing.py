"""Says how an encounter stands: its status, its deadline and what it awaits from each seat."""

from datetime import datetime, timedelta

from board.models import Match, Notice
from board.notices.telling import tell
from board.referee import listed
from board.services import log
from board.time import now
from gank.models import Encounter

TAKE_TURN = "Take your turn"
BEGIN = "Begin the encounter"
INVITATION_LIFE = timedelta(days=14)


def stand(
    encounter: Encounter, *, restart_clock: bool = False, deadline: datetime | None = None
) -> None:
    deadline = deadline or encounter.deadline
    invited = [each for each in encounter.combatants if not each.accepted]
    prompts = {each.pk: "Answer the invitation" for each in invited}
    if encounter.state is None:
        hosts_seat = next((s for s in encounter.joined if s.player_id == encounter.host_id), None)
        if invited:
            summary = f"Waiting for {listed(each.name for each in invited)} to answer"
        elif not can_begin(encounter):
            summary = "Waiting for an opponent"
        else:
            summary = f"Waiting for {encounter.host} to begin"
            if hosts_seat:
                prompts[hosts_seat.pk] = BEGIN
            elif summary != encounter.summary and encounter.mover_id != encounter.host_id:
                path = encounter.thread.last_post_url
                tell([encounter.host], Notice.Kind.TURN, f"{BEGIN}: “{encounter}”", path)
        lapses = deadline or now() + INVITATION_LIFE
        log.stand(encounter, Match.Status.PROPOSED, summary, deadline=lapses, prompts=prompts)
    elif to_act := encounter.fight.to_act:
        waiting = encounter.fight.waiting
        prompts[encounter.combatant(to_act).pk] = "React or allow" if waiting else TAKE_TURN
        if restart_clock:
            hours = encounter.turn_hours
            deadline = now() + timedelta(hours=hours) if hours else None
        summary = f"{to_act} to {'react' if waiting else 'act'}"
        log.stand(encounter, Match.Status.RUNNING, summary, deadline=deadline, prompts=prompts)
    elif encounter.status == Match.Status.CALLED_OFF:
        log.stand(encounter, Match.Status.CALLED_OFF, "Void")
    else:
        winners = encounter.fight.winners
        summary = f"Victory for {listed(winners)}" if winners else "Drawn"
        log.stand(encounter, Match.Status.OVER, summary)


def can_begin(encounter: Encounter) -> bool:
    return len({each.side for each in encounter.joined}) > 1
