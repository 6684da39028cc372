"""Applying a lasting encounter's result to the sheets, and reversing it."""

from collections import Counter

from board.fights.sheets import lock_all
from board.threads import posting
from gank.characters import feats
from gank.characters.services import write_to_ledger
from gank.characters.sheets import STATE
from gank.models import CatalogueEntry, Character, Encounter, Feat, LedgerLine
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter


def lock_sheets(encounter: Encounter) -> None:
    # The result is posted in this scene, and threads are locked before sheets.
    if encounter.opened_by:
        posting.lock(encounter.opened_by.thread_id)
    ids = [each.character_id for each in encounter.combatants if each.character_id]
    characters = lock_all(Character.objects, ids)
    for each in encounter.combatants:
        if each.character_id:
            each.character = characters[each.character_id]


def consequences(encounter: Encounter, fight: Fight) -> list[str]:
    if not encounter.lasting:
        return ["It was a spar, so no sheet changes."]
    lines = []
    for fighter, character in _on_sheets(encounter, fight):
        if fighter.name in fight.winners and not character.is_cast:
            reason = feats.why_no_victory_point(encounter, character, bool(fighter.clashed_with))
            earns = f"no point: {reason}" if reason else "a point, to place on the sheet"
            lines.append(f"{fighter.name} earns {earns}.")
        if fighter.absolution:
            lines.append(f"{fighter.name} is altered for good, in a way still to be written.")
    return lines


def reward(encounter: Encounter) -> None:
    if encounter.lasting:
        for fighter, character in _on_sheets(encounter, encounter.position):
            _apply_result(encounter, fighter, character)


def _apply_result(encounter: Encounter, fighter: Fighter, character: Character) -> None:
    numbers = {
        "integrity": fighter.integrity - character.integrity,
        "skill_points": fighter.skill_points - character.skill_points,
    }
    line = LedgerLine(reason=f"Fought “{encounter}”", numbers=numbers, encounter=encounter)
    write_to_ledger(character, line)
    character.states = [STATE.dump(state) for state in fighter.states]
    character.save()
    for slug in _items_used_up(fighter):
        if item := character.swag.filter(entry__slug=slug, equipped=True).first():
            character.ledger.create(reason=f"{item} was used up", encounter=encounter)
            item.delete()
    if fighter.absolution:
        character.alterations.create(encounter=encounter)
    won = fighter.name in encounter.position.winners and not character.is_cast
    if won and not feats.why_no_victory_point(encounter, character, bool(fighter.clashed_with)):
        feats.award_victory(encounter, character, fighter.clashed_with)


def _items_used_up(fighter: Fighter) -> set[str]:
    made = (it for it in fighter.character.listed_moves if it.name in fighter.used_up)
    return {it.uses_up for it in made if it.uses_up}


def _on_sheets(encounter: Encounter, fight: Fight) -> list[tuple[Fighter, Character]]:
    pairs = ((fighter, encounter.combatant(fighter.name).character) for fighter in fight.fighters)
    return [(fighter, character) for fighter, character in pairs if character]


def take_back_gifts(encounter: Encounter) -> None:
    """Take back the narrator's feats and swag, except swag that has been given away."""
    cause = f"“{encounter}” was voided"
    for seat in encounter.joined:
        if character := seat.character:
            for feat in character.feats.filter(encounter=encounter, kind=Feat.Kind.DEED):
                feats.unplace(character, feat, cause)
                feat.delete()
            for item in character.swag.filter(given_in__thread=encounter.pk):
                write_to_ledger(character, LedgerLine(reason=f"{item} was taken back: {cause}"))
                item.delete()
            character.save()


def take_back(encounter: Encounter) -> None:
    for seat in encounter.joined:
        if encounter.lasting and seat.character:
            moved_on = _change_since(encounter, seat.character)
            _reverse_result(encounter, seat.character, seat.name, heal=not moved_on)


def why_no_reopening(encounter: Encounter) -> str | None:
    if encounter.opened_by and encounter.opened_by.thread.is_closed:
        return f"Its scene, “{encounter.opened_by.thread}”, has closed, and must reopen first."
    for seat in encounter.joined if encounter.lasting and not encounter.is_open else ():
        if seat.character and (moved_on := _change_since(encounter, seat.character)):
            return f"{seat.name} {moved_on}, and cannot go back in."
    return None


def _change_since(encounter: Encounter, character: Character) -> str | None:
    assert encounter.ended_at
    later = character.seats.filter(accepted=True, fight__encounter__lasting=True)
    if character.status == Character.Status.RETIRED:
        return "has retired"
    if encounter.opening and character.rested_at and character.rested_at >= encounter.ended_at:
        return "has rested, and may have spent its points"
    if character.lasting_seat() or later.filter(fight__ended_at__gt=encounter.ended_at).exists():
        return "has joined another lasting encounter"
    return None


def _reverse_result(encounter: Encounter, character: Character, name: str, *, heal: bool) -> None:
    undone: Counter[str] = Counter()
    if victory := character.feats.filter(encounter=encounter, kind=Feat.Kind.VICTORY).first():
        if victory.placed_in:
            undone.subtract([victory.placed_in, "ranking"])
        victory.delete()
    if heal:
        for line in character.ledger.filter(encounter=encounter):
            undone.subtract({n: line.numbers.get(n, 0) for n in ("integrity", "skill_points")})
        entered = encounter.position.fighter(name).character
        character.states = [STATE.dump(state) for state in entered.states]
    used_up = _items_used_up(encounter.position.fighter(name))
    for entry in CatalogueEntry.objects.filter(slug__in=used_up):
        character.swag.create(entry=entry, name=entry.name, equipped=heal)
    if character.alterations.filter(encounter=encounter, is_death=True).exists():
        character.status = Character.Status.ACTIVE
    character.alterations.filter(encounter=encounter).delete()
    # A point that has been spent cannot take its score below 0.
    numbers = {
        n: c if n == "integrity" else max(c, -getattr(character, n)) for n, c in undone.items()
    }
    reason = f"The result of “{encounter}” was taken back"
    write_to_ledger(character, LedgerLine(reason=reason, numbers=numbers, encounter=encounter))
    character.save()
