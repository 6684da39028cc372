"""Swag. An owner can add plain items; catalogue items must come from somebody else."""

from accounts.models import User
from board import permissions
from board.referee import Refusal
from gank.characters.services import check_active, notify_owner, owned, write_to_ledger
from gank.models import CatalogueEntry, Character, LedgerLine, Swag

MOST_SWAG = 40
MOST_EQUIPPED = 3


def add(*, player: User, character: Character, name: str) -> None:
    with owned(player, character) as character:
        permissions.check_may_write(player)
        _check_room(character)
        character.swag.create(name=name)


def hand_over(character: Character, item: CatalogueEntry | str, giver: User) -> Swag:
    """Give a catalogue item or a plain one. The caller holds the lock, and checks the giver."""
    if isinstance(item, CatalogueEntry) and item.campaign_id not in (None, character.campaign_id):
        raise Refusal("That item is not in this table's catalogue.")
    _check_room(character)
    write_to_ledger(character, LedgerLine(reason=f"Given {item} by {giver}"))
    return character.swag.create(entry=None if isinstance(item, str) else item, name=str(item))


def take_away(character: Character, swag: Swag, taker: User) -> None:
    _movable(character, swag).delete()
    write_to_ledger(character, LedgerLine(reason=f"{swag} was taken by {taker}"))


def equip(*, player: User, swag: Swag, equipped: bool) -> None:
    with owned(player, swag.character) as character:
        swag = _movable(character, swag)
        others = character.swag.filter(equipped=True, entry__isnull=False).exclude(pk=swag.pk)
        if equipped and swag.entry_id and others.filter(entry=swag.entry_id).exists():
            raise Refusal(f"One {swag} is already equipped.")
        if equipped and swag.entry_id and others.count() >= MOST_EQUIPPED:
            raise Refusal(f"At most {MOST_EQUIPPED} items with numbers can be equipped at once.")
        swag.equipped = equipped
        swag.save()


def drop(*, player: User, swag: Swag) -> None:
    with owned(player, swag.character) as character:
        _movable(character, swag).delete()


def give(*, player: User, swag: Swag, to: Character) -> None:
    with owned(player, swag.character) as character:
        swag = _movable(character, swag)
        if to == character:
            raise Refusal(f"{character} already has it.")
        if to.campaign_id != character.campaign_id:
            raise Refusal("Swag never crosses into a campaign, or out of one.")
        if character.approval != Character.Approval.APPROVED:
            raise Refusal(f"{character} gives nothing away without a narrator’s approval.")
        if swag.is_starting_pick and not character.build_is_final:
            raise Refusal("A starting pick stays with its character while the build can be redone.")
        _check_room(to)
        swag.character, swag.equipped, swag.is_starting_pick = to, False, False
        swag.given_in = None  # the narrator can no longer take it back
        swag.save()
        write_to_ledger(character, LedgerLine(reason=f"Gave {swag} to {to}"))
        to.ledger.create(reason=f"Given {swag} by {character}")
        if to.owner_id != player.pk:
            notify_owner(to, f"{character} has given {swag} to {to}.")


def _movable(character: Character, swag: Swag) -> Swag:
    current = character.swag.filter(pk=swag.pk).first()
    if current is None:
        raise Refusal(f"{character} no longer has {swag}.")
    if current.entry_id and (seat := character.running_seat()):
        raise Refusal(f"Items with numbers stay as they are until “{seat.fight}” is over.")
    return current


def _check_room(character: Character) -> None:
    check_active(character)
    if character.swag.count() >= MOST_SWAG:
        raise Refusal(f"{character} can carry at most {MOST_SWAG} things.")
