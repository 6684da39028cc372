"""An encounter's summary line and tasks."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from board.fights.interfaces import DISPUTE, Ask, Progress
from board.models import Case, Fight, Ruling
from board.referee import listed
from gank.models import Combatant, Encounter
from gank.rules.fight import Fight as Position
from gank.rules.options import must_pass

TAKE_TURN, REACT, INVITATION = "turn", "react", "invitation"
BEGIN, CAST, STUNT = "begin", "cast", "stunt"
TASK_LABELS = {
    TAKE_TURN: "Take your turn",
    REACT: "Defend or take the hit",
    INVITATION: "Answer the invitation",
    BEGIN: "Begin the encounter",
    CAST: "Bring in an opponent",
    STUNT: "Answer the stunt",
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
    proposing = [seat.name for seat in with_stunts(encounter)]
    acting = [name for name in fight.ready if name not in (*proposing, *passing(encounter))]
    if not (acting or proposing or fight.asked):
        acting = fight.ready  # after an undo the referee makes no move by itself
    fight_tasks |= {encounter.combatant(name).pk: TAKE_TURN for name in acting}
    fight_tasks |= {encounter.combatant(name).pk: REACT for name in fight.asked}
    parts = {"to react": fight.asked, "to act": acting, "proposed a stunt": proposing}
    summary = ". ".join(f"{_briefly(names)} {words}" for words, names in parts.items() if names)
    return Progress(summary, fight_tasks)


def _briefly(names: Sequence[str]) -> str:
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} others"])


def passing(encounter: Encounter) -> list[str]:
    """Return those who may act, and for whom the referee passes."""
    fight = encounter.position
    someone_can_fight = any(each.allows == "all" for each in fight.still_in)

    def rests(seat: Combatant) -> bool:
        has_chosen = seat.keeps_passing or (seat.is_the_narrators and not encounter.practice)
        return has_chosen and someone_can_fight and fight.fighter(seat.name).exhausted

    return [it for it in fight.ready if must_pass(fight, it) or rests(encounter.combatant(it))]


def with_stunts(encounter: Encounter, fight: Position | None = None) -> list[Combatant]:
    """Return the seats whose stunts wait for an answer. A stunt lapses with its turn."""
    proposed = [seat for seat in encounter.combatants if seat.stunt]
    if not proposed:
        return []
    fight = fight or encounter.position
    return [
        seat
        for seat in proposed
        if seat.stunt and seat.stunt["rotation"] == fight.rotation and seat.name in fight.may_act
    ]


def judges_of(encounter: Encounter, seat: Combatant) -> set[int]:
    """Return the players who have yet to answer the seat's stunt."""
    assert seat.stunt
    if encounter.narrator_id:
        return {encounter.narrator_id}
    fight = encounter.position
    names = [each.name for each in fight.opponents(fight.fighter(seat.name))]
    players = {encounter.combatant(it).player_id for it in (*names, seat.stunt["terms"]["target"])}
    return (players - {seat.player_id} or {seat.player_id}) - set(seat.stunt["agreed"])


def asks_of_the_host(encounter: Encounter) -> Iterator[Ask]:
    """Yield the tasks that belong to no seat: the host's, the narrator's, and answering a stunt."""
    host = encounter.host_id
    if encounter.status == Fight.Status.PROPOSED and encounter.joined == encounter.combatants:
        own = next((s.pk for s in encounter.joined if s.player_id == host and s.character_id), None)
        if can_begin(encounter):
            yield Ask(host, BEGIN, own)
        elif not encounter.open_to_all:
            yield Ask(host, CAST, own)
    for seat in with_stunts(encounter) if encounter.is_open else ():
        yield from (Ask(player_id, STUNT, timed=False) for player_id in judges_of(encounter, seat))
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
