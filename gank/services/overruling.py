"""What a ruling does to an encounter. The board has locked it and checked who is ruling."""

from collections import Counter
from datetime import datetime

from board.models import Match, Punishment
from board.referee import Refusal
from board.services import posts
from gank.models import Character, Combatant, Encounter, Feat, LedgerLine
from gank.models.characters import NUMBERS
from gank.rules import moves
from gank.services import aftermath, fighting
from gank.services.characters import write
from gank.services.standing import stand
from gank.sheets import STATE

INSTEAD = "Void the encounter or correct the sheet instead."


def resume(match: Encounter) -> None:
    """The state has been put back. Anyone whose arrival was undone is invited again."""
    present = {fighter.name for fighter in match.fight.fighters}
    for name in present - {seat.name for seat in match.combatants}:
        creature = Combatant.objects.filter(match=match, name=name, character=None).last()
        if creature is None:
            raise Refusal(f"{name} has since left the encounter.")
        match.combatants.append(creature)
    for seat in match.combatants:
        if seat.accepted != (seat.name in present):
            if not seat.accepted and match.lasting and seat.character:
                raise Refusal(f"{seat.name} must first accept the invitation again.")
            seat.accepted = seat.name in present
            seat.withdrawn = seat.character is None and not seat.accepted
            seat.save()
    del match.combatants
    if match.fight.over:
        aftermath.record_result(match, match.fight)
    elif match.practice:
        fighting.play_unasked(match)
    stand(match, restart_clock=True)


def set_deadline(match: Encounter, deadline: datetime, *, freeze: bool) -> None:
    stand(match, deadline=deadline)
    posts.touch(match.thread)


def correct_health(match: Encounter, name: str, health: int) -> None:
    fighting.check_running(match)
    fighter = match.fight.fighter(name)
    natural, change = fighter.character.natural_integrity, health - fighter.integrity
    if not change or abs(health) > natural:
        raise Refusal(f"{name} can be set to a new Integrity from {-natural} to {natural}.")
    kind = moves.Heal if change > 0 else moves.Damage
    fighting.play(match, kind(target=name, amount=abs(change)))


def forfeit(match: Encounter, name: str) -> None:
    fighting.play(match, moves.Remove(target=name))


def draw(match: Encounter) -> None:
    fighting.play(match, moves.Draw())


def void(match: Encounter) -> None:
    reverse_result(match, reopening=False)
    match.status = Match.Status.RUNNING
    fighting.play(match, moves.Void())


def pardon(punishment: Punishment) -> None:
    """Gank has no punishment of its own, so there is nothing to give back."""


def sheets(match: Encounter) -> dict[str, object]:
    characters = (seat.character for seat in match.joined if seat.character and match.lasting)
    return {f"Sheet of {character}": in_a_line(character) for character in characters}


def in_a_line(character: Character) -> str:
    numbers = (f"{label} {getattr(character, name)}" for name, label in NUMBERS.items())
    to_place = character.feats.filter(status=Feat.Status.EARNED).count()
    return f"{', '.join(numbers)}, points to place {to_place}"


def reverse_result(match: Encounter, *, reopening: bool) -> None:
    """Take back what the ending gave. Reopening is refused if a character has moved on since."""
    aftermath.lock_characters(match)
    if reopening and (reason := why_no_reopening(match)):
        raise Refusal(f"{reason} {INSTEAD}")
    for seat in match.joined:
        seat.result = ""
        seat.save(update_fields=["result"])
        if match.lasting and seat.character and not match.is_open:
            moved_on = _moved_on(match, seat.character)
            _unmark_sheet(match, seat.character, seat.name, heal=not moved_on)


def why_no_reopening(encounter: Encounter) -> str | None:
    for seat in encounter.joined if encounter.lasting and not encounter.is_open else ():
        if seat.character and (moved_on := _moved_on(encounter, seat.character)):
            return f"{seat.name} {moved_on}, so it cannot go back in."
    return None


def _moved_on(encounter: Encounter, character: Character) -> str | None:
    assert encounter.ended_at
    later = character.seats.filter(accepted=True, match__encounter__lasting=True)
    if character.status == Character.Status.RETIRED:
        return "has retired"
    if character.rested_at and character.rested_at >= encounter.ended_at:
        return "has rested, and may have spent its points"
    if character.lasting_seat() or later.filter(match__ended_at__gt=encounter.ended_at).exists():
        return "has joined another lasting encounter"
    return None


def _unmark_sheet(encounter: Encounter, character: Character, name: str, *, heal: bool) -> None:
    lines = list(character.ledger.filter(encounter=encounter))
    undone: Counter[str] = Counter()
    if victory := character.feats.filter(encounter=encounter, kind=Feat.Kind.VICTORY).first():
        if victory.status == Feat.Status.PLACED:
            undone.subtract(next(x for x in lines if x.reason == victory.circumstance).numbers)
        victory.delete()
    if heal:
        for line in lines:
            undone.subtract({n: line.numbers.get(n, 0) for n in ("integrity", "skill_points")})
        entered = encounter.fight.fighter(name).character
        character.states = [STATE.dump(state) for state in entered.states]
    if character.alterations.filter(encounter=encounter, is_death=True).exists():
        character.status = Character.Status.ACTIVE
    character.alterations.filter(encounter=encounter).delete()
    # A point that has been spent cannot take its score below 0.
    numbers = {
        n: c if n == "integrity" else max(c, -getattr(character, n)) for n, c in undone.items()
    }
    reason = f"The result of “{encounter}” was taken back"
    write(character, LedgerLine(reason=reason, numbers=numbers, encounter=encounter))
    character.save()
