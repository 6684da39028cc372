"""Resting, spending points, and writing the alteration that follows Absolution."""

import math

from accounts.models import User
from board import permissions, roles
from board.fights.sheets import locked
from board.moderation.record_changes import recorded
from board.moderation.rulings import issue_on_sheet
from board.referee import NotAllowed, Refusal, counted, why_refused
from board.time import now
from gank.catalogue.entries import Catalogue
from gank.characters.services import applied, notify_approvers, notify_owner, owned, write_to_ledger
from gank.models import Alteration, Character, LedgerLine
from gank.models.characters import TIME_BETWEEN_RESTS
from gank.rules import building

# Not valid slugs, so no entry can clash with them.
INTEGRITY, SKILL_POINT = "+integrity", "+skill-point"

OWN_CHARACTER = "A narrator never rewards their own character."


def why_no_rest(character: Character) -> str | None:
    if reason := why_not_restored(character):
        return reason
    if character.campaign_id:
        return f"{character} rests when a narrator says that a night passes."
    if character.rested_at and (next_rest := character.rested_at + TIME_BETWEEN_RESTS) > now():
        hours = counted(math.ceil((next_rest - now()).total_seconds() / 3600), "hour")
        return f"A character rests once in 20 hours. {character} can again within {hours}."
    return None


def why_not_restored(character: Character) -> str | None:
    """Return why rest would not restore the character, ignoring when it last rested."""
    if character.at_rest:
        return f"{character} is already at rest."
    if character.running_seat():
        return f"{character} cannot rest in the middle of a lasting encounter."
    if character.unwritten_alteration():
        return f"{character} cannot rest until the alteration is settled."
    return None


def rest(*, player: User, character: Character) -> None:
    with owned(player, character) as character:
        if reason := why_no_rest(character):
            raise Refusal(reason)
        restore(character).save()


def restore(character: Character) -> LedgerLine:
    """The caller holds the lock, and saves the character and the line."""
    restored = {
        "integrity": character.natural_integrity - character.integrity,
        "skill_points": character.natural_skill_points - character.skill_points,
    }
    [line] = applied(character, LedgerLine(reason="Rested", numbers=restored))
    character.at_rest, character.rested_at, character.states = True, now(), []
    return line


def spend(*, player: User, character: Character, purchase: str, score: str) -> None:
    """A purchase is paid wholly from one score. Ranking Score never falls for it."""
    with owned(player, character) as character:
        if not character.at_rest:
            raise Refusal(f"Points are spent only at rest, and {character} has not rested.")
        line, price = _priced(character, purchase, Catalogue(character.campaign))
        if price > getattr(character, score):
            has = f"{score.title()} has {getattr(character, score)}"
            raise Refusal(f"That costs {counted(price, 'point')} from one score, and {has}.")
        line.numbers[score] = line.numbers.get(score, 0) - price
        write_to_ledger(character, line)


def _priced(
    character: Character, purchase: str, catalogue: Catalogue
) -> tuple[building.Change, int]:
    if purchase == INTEGRITY:
        return building.more_integrity("Bought Integrity", 1), building.INTEGRITY_PRICE
    if purchase == SKILL_POINT:
        return building.more_skill_points("Bought a Skill Point", 1), building.SKILL_POINT_PRICE
    entry = catalogue.entries.get(purchase)
    if entry is None or entry not in catalogue.for_sale(at_creation=False):
        raise Refusal("That is not for sale.")
    offer = catalogue.offers[purchase]
    line = building.gaining(f"Bought {entry}", offer, 1, catalogue.offers)
    after = building.ranks_after(character.ranks, [line.ranks])
    if faults := building.rank_faults([offer], after, catalogue.offers):
        raise Refusal(" ".join(faults))
    return line, offer.points


def may_write(player: User, alteration: Alteration) -> bool:
    character, encounter = alteration.character, alteration.encounter
    if campaign := character.campaign:
        is_theirs = player.pk == character.owner_id or campaign.is_narrated_by(player)
        return is_theirs and not why_refused(permissions.check_member, player, campaign)
    return player.pk in (character.owner_id, encounter and encounter.narrator_id)


def alter(
    *, player: User, character: Character, text: str, ability: str, amount: int, is_death: bool
) -> Alteration:
    """Write an alteration. Only the owner can choose death, and a bonus needs approval."""
    with locked(character) as character:
        alteration = character.unwritten_alteration()
        if alteration is None:
            raise Refusal(f"{character} has no alteration to write.")
        if not may_write(player, alteration):
            raise NotAllowed("Only the owner or the encounter's narrator writes an alteration.")
        if is_death and player.pk != character.owner_id and not character.is_cast:
            raise NotAllowed("Only its owner can let a character die.")
        alteration.text, alteration.is_death = text, is_death
        alteration.ability, alteration.amount = ability, amount
        narrates = character.campaign and character.campaign.is_narrated_by(player)
        if amount > 0 and not (is_death or narrates):
            alteration.status = Alteration.Status.ASKED
            alteration.save()
            notify_approvers(character, f"The alteration of {character} needs approval")
        else:
            _apply_alteration(character, alteration)
        if player.pk != character.owner_id:
            notify_owner(character, f"{player} has written the alteration of {character}: “{text}”")
        return alteration


def judge_alteration(
    *, moderator: User, alteration: Alteration, approve: bool, reason: str
) -> None:
    with recorded(alteration.character), locked(alteration.character) as character:
        check_may_reward(moderator, character)
        current = character.alterations.get(pk=alteration.pk)
        if current.status != Alteration.Status.ASKED or current.amount != alteration.amount:
            raise Refusal(f"That alteration of {character} is not waiting for approval.")
        summary = decide_alteration(character, current, approve=approve)
        issue_on_sheet(moderator, character, summary, reason, aspect="alteration", since=now())


def decide_alteration(character: Character, alteration: Alteration, *, approve: bool) -> str:
    """Apply the alteration or send it back, and return a sentence that says which."""
    if approve:
        _apply_alteration(character, alteration)
        return f"The alteration of {character} is approved"
    alteration.status = Alteration.Status.UNWRITTEN
    alteration.save()
    return f"The alteration of {character} is sent back to be written again"


def check_may_reward(moderator: User, character: Character) -> None:
    roles.check_moderator(moderator)
    if character.owner_id == moderator.pk:
        raise NotAllowed(f"{character} is your own, so another moderator must decide.")


def check_not_the_narrators_own(narrator: User, character: Character) -> None:
    if character.owner_id == narrator.pk and not character.is_cast:
        raise NotAllowed(OWN_CHARACTER)


def _apply_alteration(character: Character, alteration: Alteration) -> None:
    alteration.status = Alteration.Status.DONE
    alteration.save()
    reason = f"{'Died' if alteration.is_death else 'Altered'}: {alteration.text}"
    write_to_ledger(character, LedgerLine(reason=reason, encounter=alteration.encounter))
    if alteration.is_death:
        character.status = Character.Status.DEAD
