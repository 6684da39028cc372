"""An encounter's summary line and tasks."""

from collections.abc import Iterator
from datetime import datetime

from board.fights.interfaces import Ask, Progress
from board.fights.tasks import DISPUTE
from board.models import Case, Fight, Ruling
from board.referee import listed
from gank.models import Encounter

TAKE_TURN, REACT, INVITATION = "turn", "react", "invitation"
BEGIN, CAST = "begin", "cast"
TASK_LABELS = {
    TAKE_TURN: "Take your turn",
    REACT: "Defend or take the hit",
    INVITATION: "Answer the invitation",
    BEGIN: "Begin the encounter",
    CAST: "Bring in an opponent",
    DISPUTE: "Settle the dispute",
}


def progress(encounter: Encounter) -> Progress:
    invited = [each for each in encounter.combatants if not each.accepted]
    fight_tasks = {each.pk: INVITATION for each in invited}
    if encounter.state is None:
        if invited:
            summary = f"Waiting for {listed(each.name for each in invited)} to answer"
        elif can_begin(encounter):
            summary = f"Waiting for {encounter.host} to begin"
        else:
            summary = "Waiting for an opponent"
        return Progress(summary, fight_tasks)
    fight = encounter.position
    if fight.to_act is None:
        return Progress(f"Victory for {listed(fight.winners)}" if fight.winners else "Drawn", {})
    fight_tasks[encounter.combatant(fight.to_act).pk] = REACT if fight.waiting else TAKE_TURN
    return Progress(f"{fight.to_act} to {'react' if fight.waiting else 'act'}", fight_tasks)


def asks_of_the_host(encounter: Encounter) -> Iterator[Ask]:
    """Yield the tasks of the host and the narrator, who may have no seat."""
    host = encounter.host_id
    if encounter.status == Fight.Status.PROPOSED and encounter.joined == encounter.combatants:
        own = next((s.pk for s in encounter.joined if s.player_id == host and s.character_id), None)
        if can_begin(encounter):
            yield Ask(host, BEGIN, own)
        elif not encounter.open_to_all:
            yield Ask(host, CAST, own)
    if encounter.narrator_id and narrators_disputes(encounter):
        yield Ask(encounter.narrator_id, DISPUTE, timed=False)


def narrators_disputes(encounter: Encounter) -> list[Case]:
    """Return the open disputes, except those opened before a moderator's ruling."""
    if encounter.status == Fight.Status.CALLED_OFF:
        return []
    disputes = Case.open_disputes(encounter.pk)
    return [each for each in disputes if not moderator_ruled_since(encounter, each.opened_at)]


def moderator_ruled_since(encounter: Encounter, since: datetime) -> bool:
    return encounter.thread.rulings.filter(at__gt=since).exclude(role=Ruling.Role.NARRATOR).exists()


def can_begin(encounter: Encounter) -> bool:
    return len({each.side for each in encounter.joined}) > 1
