"""Says how an encounter stands: its status, its deadline and what it awaits from each seat."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from board.models import Case, Match
from board.referee import listed
from board.services import cases, log
from board.services.prompts import DISPUTE, DRAW, Ask
from board.time import now
from gank.models import Encounter

TAKE_TURN, REACT, INVITATION = "turn", "react", "invitation"
BEGIN, CAST = "begin", "cast"
PROMPTS = {
    TAKE_TURN: "Take your turn",
    REACT: "React or allow",
    INVITATION: "Answer the invitation",
    BEGIN: "Begin the encounter",
    CAST: "Bring in an opponent",
    DISPUTE: "Settle the dispute",
    DRAW: "Answer the offer of a draw",
}
INVITATION_LIFE = timedelta(days=14)


def stand(
    encounter: Encounter, *, restart_clock: bool = False, deadline: datetime | None = None
) -> None:
    deadline = deadline or encounter.deadline
    invited = [each for each in encounter.combatants if not each.accepted]
    prompts = {each.pk: INVITATION for each in invited}
    if encounter.state is None:
        if invited:
            summary = f"Waiting for {listed(each.name for each in invited)} to answer"
        elif not can_begin(encounter):
            summary = "Waiting for an opponent"
        else:
            summary = f"Waiting for {encounter.host} to begin"
        lapses = deadline or now() + INVITATION_LIFE
        log.stand(encounter, Match.Status.PROPOSED, summary, deadline=lapses, prompts=prompts)
    elif to_act := encounter.fight.to_act:
        waiting = encounter.fight.waiting
        prompts[encounter.combatant(to_act).pk] = REACT if waiting else TAKE_TURN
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


def asks_of_the_host(encounter: Encounter) -> Iterator[Ask]:
    """The host may have no seat, being only the narrator."""
    host = encounter.host_id
    if encounter.status == Match.Status.PROPOSED and encounter.joined == encounter.combatants:
        own = next((s.pk for s in encounter.joined if s.player_id == host and s.character_id), None)
        if can_begin(encounter):
            yield Ask(host, BEGIN, own)
        elif not encounter.open_to_all:
            yield Ask(host, CAST, own)
    if encounter.narrator_id and narrators_disputes(encounter):
        yield Ask(encounter.narrator_id, DISPUTE, timed=False)


def narrators_disputes(encounter: Encounter) -> list[Case]:
    """The open ones, less any that a moderator has since stepped into."""
    if encounter.status == Match.Status.CALLED_OFF:
        return []
    disputes = cases.open_disputes(encounter.pk)
    return [each for each in disputes if not moderator_ruled_since(encounter, each.opened_at)]


def moderator_ruled_since(encounter: Encounter, since: datetime) -> bool:
    return encounter.thread.rulings.filter(at__gt=since).exclude(role="Narrator").exists()


def can_begin(encounter: Encounter) -> bool:
    return len({each.side for each in encounter.joined}) > 1
