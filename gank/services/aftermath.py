"""What the end of an encounter does to its seats and, if it is lasting, to the sheets."""

from board.models import Seat
from gank.models import Character, Encounter, LedgerLine
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.services import feats
from gank.services.characters import write
from gank.sheets import STATE


def lock_characters(encounter: Encounter) -> None:
    ids = [each.character_id for each in encounter.combatants if each.character_id]
    characters = Character.objects.select_for_update(no_key=True).order_by("pk").in_bulk(ids)
    for each in encounter.combatants:
        if each.character_id:
            each.character = characters[each.character_id]


def consequences(encounter: Encounter, fight: Fight) -> list[str]:
    if not encounter.lasting:
        return ["It was a spar, so no sheet changes."]
    lines = []
    for fighter, character in _on_sheets(encounter, fight):
        if fighter.name in fight.winners:
            reason = feats.why_no_victory_point(encounter, character, bool(fighter.clashed_with))
            earns = (
                f"earns no point: {reason}" if reason else "earns a point, to place on its sheet"
            )
            lines.append(f"{fighter.name} {earns}.")
        if fighter.absolution:
            lines.append(f"{fighter.name} is altered for good, in a way still to be written.")
    return lines


def record_result(encounter: Encounter, fight: Fight) -> None:
    for fighter in fight.fighters:
        seat = encounter.combatant(fighter.name)
        if not fighter.arriving:
            won = Seat.Result.WON if fighter.name in fight.winners else Seat.Result.LOST
            seat.result = won if fight.winners else Seat.Result.DRAWN
            seat.save(update_fields=["result"])
    if encounter.lasting:
        lock_characters(encounter)
        for fighter, character in _on_sheets(encounter, fight):
            _mark_sheet(encounter, fighter, character, won=fighter.name in fight.winners)


def _mark_sheet(encounter: Encounter, fighter: Fighter, character: Character, won: bool) -> None:
    numbers = {
        "integrity": fighter.integrity - character.integrity,
        "skill_points": fighter.skill_points - character.skill_points,
    }
    write(
        character, LedgerLine(reason=f"Fought “{encounter}”", numbers=numbers, encounter=encounter)
    )
    character.states = [STATE.dump(state) for state in fighter.states]
    character.save()
    if fighter.absolution:
        character.alterations.create(encounter=encounter)
    if won and not feats.why_no_victory_point(encounter, character, bool(fighter.clashed_with)):
        feats.award_victory(encounter, character, fighter.clashed_with)


def _on_sheets(encounter: Encounter, fight: Fight) -> list[tuple[Fighter, Character]]:
    pairs = ((fighter, encounter.combatant(fighter.name).character) for fighter in fight.fighters)
    return [(fighter, character) for fighter, character in pairs if character]
