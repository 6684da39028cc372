"""A moderator's rulings on a character."""

from collections.abc import Iterable, Sequence

from accounts.models import User
from board.fights.sheets import locked
from board.moderation.record_changes import recorded
from board.moderation.rulings import issue_on_sheet
from board.referee import Refusal
from board.time import now
from gank.characters import between_fights, feats, swag
from gank.characters.services import write_to_ledger
from gank.models import CatalogueEntry, Character
from gank.models.characters import NUMBERS
from gank.rules.building import Change

SAFE_IN_A_FIGHT = ("mind", "body", "soul", "ranking")
FOLLOWERS = {"natural_integrity": ("integrity",), "natural_skill_points": ("skill_points",)}


def correct(
    *, moderator: User, character: Character, number: str, change: int, reason: str
) -> None:
    """Change a number by a difference, so that a concurrent change is not overwritten."""
    with recorded(character), locked(character) as character:
        check_may_change(character, [number])
        numbers = {number: change} | dict.fromkeys(FOLLOWERS.get(number, ()), change)
        after = {name: getattr(character, name) + numbers.get(name, 0) for name in NUMBERS}
        if not change or not is_possible(after):
            raise Refusal(f"The {NUMBERS[number]} of {character} cannot change by {change}.")
        last_fight = character.ledger.filter(encounter__isnull=False).first()
        summary = f"{NUMBERS[number]} of {character}: {change:+}"
        since = last_fight.at if last_fight else None
        issue_on_sheet(moderator, character, summary, reason, aspect=number, since=since)
        write_to_ledger(character, Change(f"Corrected by {moderator}: “{reason}”", numbers))


def check_may_change(character: Character, numbers: Iterable[str]) -> None:
    if (seat := character.running_seat()) and {*numbers} - {*SAFE_IN_A_FIGHT}:
        raise Refusal(f"{character} is in “{seat.fight}”. Correct it there, or afterwards.")


def is_possible(numbers: dict[str, int]) -> bool:
    natural = numbers["natural_integrity"]
    return (
        all(value >= 0 for name, value in numbers.items() if name != "integrity")
        and natural > 0
        and abs(numbers["integrity"]) <= natural
        and numbers["skill_points"] <= numbers["natural_skill_points"]
    )


def grant_feat(
    *, moderator: User, character: Character, scores: Sequence[str], reason: str
) -> None:
    with recorded(character), locked(character) as character:
        between_fights.check_may_reward(moderator, character)
        feats.add_deed(character, reason[:300], scores)
        issue_on_sheet(moderator, character, f"{character} earns a point", reason, since=now())


def give_item(*, moderator: User, character: Character, item: CatalogueEntry, reason: str) -> None:
    with recorded(character), locked(character) as character:
        between_fights.check_may_reward(moderator, character)
        swag.hand_over(character, item, moderator)
        issue_on_sheet(moderator, character, f"{character} is given {item}", reason, since=now())
