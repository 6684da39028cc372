"""Creating and editing a character."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from django.db import IntegrityError, transaction

from accounts import names
from accounts.models import User
from board import permissions
from board.fights import sheets
from board.locks import advisory_lock
from board.models import Notification, Picture, Removal, Seat
from board.notifications.notify import ask_moderators, notify
from board.referee import Refusal
from board.threads import members, posting
from gank.catalogue.entries import Catalogue
from gank.models import Campaign, CatalogueEntry, Character, LedgerLine
from gank.models.catalogue import LARGEST_MODIFIER
from gank.models.characters import NUMBERS, name_key
from gank.rules.building import Build, Change

# A campaign can chain grants, which multiply. A fight's record allows ten times this.
LARGEST_NUMBER = 100_000
MOST_CHARACTERS = 200  # for each player, living or not. A campaign's cast has its own limit
MOST_RANKS = LARGEST_NUMBER // LARGEST_MODIFIER  # a modifier can count for each rank


@contextmanager
def owned(player: User, character: Character) -> Iterator[Character]:
    with sheets.locked(character) as character:
        check_plays(player, character)
        check_active(character)
        yield character


def check_plays(player: User, character: Character) -> None:
    if character.campaign and character.is_cast:
        permissions.check_narrator(player, character.campaign)
        return
    sheets.check_owner(player, character)
    if character.campaign:
        permissions.check_member(player, character.campaign)


def check_active(character: Character) -> None:
    if not character.is_active:
        raise Refusal(f"{character} is {character.status}, and plays no more.")


def notify_owner(character: Character, news: str) -> None:
    notify([character.owner], Notification.Kind.NEWS, news, character)


def notify_approvers(character: Character, words: str) -> None:
    """Notify the campaign's narrators or, for a lobby character, the moderators."""
    if campaign := character.campaign:
        narrators = set(members.players(campaign, narrators=True)) - {character.owner}
        words = f"{words}, in “{campaign}”"
        notify(narrators, Notification.Kind.TURN, words, character, sender=character.owner)
    else:
        ask_moderators(words, character, character.owner)


def write_to_ledger(character: Character, *changes: LedgerLine | Change) -> None:
    """Apply and record changes to a sheet's numbers. The caller holds the lock, and saves."""
    LedgerLine.objects.bulk_create(applied(character, *changes))


def applied(character: Character, *changes: LedgerLine | Change) -> list[LedgerLine]:
    """As `write_to_ledger`, for a caller who saves the lines of several sheets at once."""
    character.add(changes)
    if any(getattr(character, name) > LARGEST_NUMBER for name in NUMBERS):
        raise Refusal(f"No number on a sheet goes above {LARGEST_NUMBER:,}.")
    if any(count > MOST_RANKS for count in character.ranks.values()):
        raise Refusal(f"No attribute on a sheet goes above {MOST_RANKS:,} ranks.")
    lines = [LedgerLine(**asdict(it)) if isinstance(it, Change) else it for it in changes]
    for line in lines:
        line.character = character
        line.numbers = {name: change for name, change in line.numbers.items() if change}
    return lines


@transaction.atomic
def create(
    *,
    player: User,
    name: str,
    build: Build,
    own_names: dict[str, str],
    campaign: Campaign | None = None,
) -> Character:
    permissions.check_game_is_on("gank")
    check_room(player)
    character = Character(owner=player, campaign=campaign)
    set_name(character, name)
    _build(character, build, own_names)
    character.save()
    character.expire_tasks()
    return character


def check_room(player: User) -> None:
    advisory_lock(f"characters of {player.pk}")
    if player.characters.filter(is_cast=False).count() >= MOST_CHARACTERS:
        raise Refusal(f"A player has at most {MOST_CHARACTERS} characters, retired ones included.")


def rebuild(
    *, player: User, character: Character, name: str, build: Build, own_names: dict[str, str]
) -> None:
    with owned(player, character) as character:
        if character.build_is_final:
            raise Refusal(
                "A build is final once a narrator has approved it."
                if character.campaign_id
                else "A build is final after its first lasting encounter or earned point."
            )
        set_name(character, name)
        undone = LedgerLine(
            reason="The build was taken apart",
            of_the_build=True,
            numbers={number: -getattr(character, number) for number in NUMBERS},
            ranks={slug: -count for slug, count in character.ranks.items()},
        )
        write_to_ledger(character, undone)
        character.swag.filter(is_starting_pick=True).delete()
        _build(character, build, own_names)
        redraw(character)


def has_bought_more(character: Character, catalogue: Catalogue) -> bool:
    """Return whether the sheet differs from its build, so that a rebuild would lose something."""
    built = Character().add(catalogue.reckon(Build(**character.build)).lines)
    return any(getattr(built, name) != getattr(character, name) for name in (*NUMBERS, "ranks"))


def edit(
    *, player: User, character: Character, name: str, portrait: bytes | None, **info: str
) -> None:
    """`portrait` is a new picture, empty to remove the old one, or None to keep it."""
    with owned(player, character) as character:
        changed = {field for field, value in info.items() if value != getattr(character, field)}
        if portrait or changed - {"standing_answer"}:
            permissions.check_may_write(player)
        set_name(character, name)
        for field, value in info.items():
            setattr(character, field, value)
        if portrait is not None:
            set_portrait(character, portrait)
        redraw(character)


def set_portrait(character: Character, data: bytes) -> None:
    """The caller holds the lock, and saves."""
    character.picture = Picture.replacing(character.picture_id, data)
    posting.show_picture(Seat.objects.filter(combatant__character=character), character.picture_id)
    posting.rerender_persona(character)


def redraw(character: Character) -> None:
    """Shows a change of species or colours wherever the character's drawn portrait is."""
    seats = Seat.objects.filter(combatant__character=character)
    seats.update(portrait_code=character.portrait_code)
    posting.rerender_persona(character)


def check_name(character: Character, name: str) -> None:
    Removal.check_name(name)
    beside = Character.objects.filter(campaign=character.campaign_id, is_cast=character.is_cast)
    taken = beside.exclude(pk=character.pk).values_list("name", flat=True)
    if reason := names.why_not(name, taken):
        raise Refusal(reason)


def set_name(character: Character, name: str) -> None:
    """Check the name, set it, and save the character."""
    if name != character.name:
        permissions.check_may_write(character.owner)
        check_name(character, name)
        if character.pk:
            posting.rerender_persona(character)
    character.name, character.name_key = name, name_key(name)
    try:
        with transaction.atomic():
            character.save()
    except IntegrityError as error:
        raise Refusal(f"A character called {name} already exists. Pick another name.") from error


def _build(character: Character, build: Build, own_names: dict[str, str]) -> None:
    catalogue = Catalogue(character.campaign)
    for slug in filter(None, (build.species, build.body_type, build.item, *build.attributes)):
        if catalogue.entries[slug].withdrawn:
            raise Refusal(f"{catalogue.entries[slug]} is no longer offered.")
    reckoning = catalogue.reckon(build)
    if reckoning.faults:
        raise Refusal(" ".join(reckoning.faults))
    write_to_ledger(
        character, *(LedgerLine(**asdict(it), of_the_build=True) for it in reckoning.lines)
    )
    character.build = asdict(build)
    for field, slug in (("species", build.species), ("body_type", build.body_type)):
        entry: CatalogueEntry = catalogue.entries[slug]
        own_name = entry.named_freely and own_names.get(field)
        permissions.check_may_write(
            character.owner, own_name and own_name != getattr(character, field)
        )
        setattr(character, field, own_name or entry.name)
    if build.item:
        item = catalogue.entries[build.item]
        character.swag.create(entry=item, name=item.name, equipped=True, is_starting_pick=True)


@cache
def ready_made() -> dict[str, dict[str, Any]]:
    return tomllib.loads((Path(__file__).parents[1] / "data/ready_made.toml").read_text("utf-8"))


def ready_made_build(slug: str) -> Build:
    return Build(**{k: v for k, v in ready_made()[slug].items() if k not in ("title", "pitch")})
