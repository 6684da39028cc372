"""The cast: narrators' characters, whose numbers are not limited by the building rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from accounts.models import User
from board.fights.sheets import locked
from board.models import Fight
from board.referee import Refusal
from board.threads import posting
from gank.campaigns import common
from gank.catalogue.entries import Catalogue
from gank.characters import services as characters
from gank.models import Campaign, CatalogueEntry, Character, Combatant, MoveKind
from gank.moderation import rulings
from gank.rules import building, creatures

MOST_CAST = 100
STATS = ("mind", "body", "soul", "natural_integrity", "natural_skill_points")
COPIED = ("species", "colours", "pronouns", "appearance", "biography", "notes", "recurs")
# Each creature's size, weight in pounds, and Mind.
CREATURES = {
    "Rat": ("mouse", 1, 1),
    "Hound": ("dog", 60, 3),
    "Wolf": ("wolf", 100, 3),
    "Bear": ("lion or bear", 500, 3),
    "Rhino": ("rhino", 4000, 2),
}


@dataclass(frozen=True, kw_only=True)
class Details:
    """The editable details of a cast member."""

    name: str
    species: str = ""
    colours: str = ""
    pronouns: str = ""
    appearance: str = ""
    biography: str = ""
    notes: str = ""
    recurs: bool = False
    stats: Mapping[str, int]
    ranks: Mapping[str, int] = field(default_factory=dict)
    moves: Sequence[MoveKind] = ()
    items: Sequence[CatalogueEntry] = ()
    portrait: bytes | None = None


BLANK = Details(name="", stats=dict(zip(STATS, (10, 10, 10, 3, 0), strict=True)))


def ready_made(catalogue: Catalogue) -> dict[str, Details]:
    """Return starting points for a cast member: the creatures, and the ready-made builds."""
    ready = {}
    for name, (size, pounds, mind) in CREATURES.items():
        beast = creatures.creature(name, side=2, size=size, pounds=pounds, mind=mind)
        stats = {stat: getattr(beast, stat, 0) for stat in STATS}
        ready[name.lower()] = Details(name=name, species=name, stats=stats)
    for slug, each in characters.ready_made().items():
        build = characters.ready_made_build(slug)
        built = Character().add(catalogue.reckon(build).lines)
        ready[slug] = Details(
            name=each["title"],
            species=catalogue.entries[build.species].name,
            stats={stat: getattr(built, stat) for stat in STATS},
            ranks=built.ranks,
            items=[catalogue.entries[build.item]] if build.item else [],
        )
    return ready


def details_of(character: Character) -> Details:
    return Details(
        **{name: getattr(character, name) for name in ("name", *COPIED)},
        stats={stat: getattr(character, stat) for stat in STATS},
        ranks=character.ranks,
        moves=list(character.moves.all()),
        items=[each.entry for each in character.swag.all() if each.entry],
    )


def add(*, player: User, campaign: Campaign, details: Details) -> Character:
    with common.narrated(player, campaign) as campaign:
        if campaign.characters.in_play().filter(is_cast=True).count() >= MOST_CAST:
            raise Refusal(f"A campaign has at most {MOST_CAST} in its cast. Retire some.")
        character = Character(
            owner=player,
            campaign=campaign,
            is_cast=True,
            is_unseen=True,
            build_is_final=True,
            standing_answer=Character.Answer.BEST,
        )
        _write(character, details, f"Cast by {player}")
        character.save()
        return character


def change(*, player: User, character: Character, details: Details) -> None:
    with characters.owned(player, character) as character:
        _check_not_in_a_fight(character, details)
        character.owner = player  # the previous owner may be muted, which would block a rename
        _write(character, details, f"Changed by {player}")
        characters.redraw(character)
        if details.recurs and character.scene_characters.filter(count__gt=1).update(count=1):
            posting.rerender_persona(character)


def _check_not_in_a_fight(character: Character, details: Details) -> None:
    """Refuse to change numbers during a fight, which keeps the numbers that it began with."""

    def figures(it: Details) -> tuple[object, ...]:
        return it.recurs, dict(it.stats), dict(it.ranks), set(it.moves), set(it.items)

    seats = Combatant.objects.filter(sheet_url=character.get_absolute_url(), withdrawn=False)
    seat = seats.filter(fight__status=Fight.Status.RUNNING).first()
    if seat and figures(details) != figures(details_of(character)):
        raise Refusal(f"{character} is in “{seat.fight}”. Correct it there, or afterwards.")


def appear(character: Character, count: int = 1) -> None:
    if count > 1 and not character.fights_as_copies:
        raise Refusal(f"There is only one {character}.")
    if character.is_unseen:
        with locked(character) as current:
            current.is_unseen = character.is_unseen = False


def _write(character: Character, details: Details, reason: str) -> None:
    """Write the details to the character, keeping any damage that it has taken."""
    characters.set_name(character, details.name)
    for name in COPIED:
        setattr(character, name, getattr(details, name))
    numbers = {stat: details.stats[stat] - getattr(character, stat) for stat in STATS}
    natural = details.stats["natural_integrity"]
    integrity = max(character.integrity + numbers["natural_integrity"], 1 - natural)
    if character.integrity == -character.natural_integrity < 0:
        integrity = -natural  # an edit never causes or ends Absolution
    in_hand = max(character.skill_points + numbers["natural_skill_points"], 0)
    if not details.recurs:
        integrity, in_hand, character.states = natural, details.stats["natural_skill_points"], []
    numbers["integrity"] = integrity - character.integrity
    numbers["skill_points"] = in_hand - character.skill_points
    numbers = {name: change for name, change in numbers.items() if change}
    rulings.check_may_change(character, numbers)
    ranks = building.ranks_after(details.ranks, [{k: -n for k, n in character.ranks.items()}])
    if numbers or ranks:
        characters.write_to_ledger(character, building.Change(reason, numbers, ranks))
    character.moves.set(details.moves)
    character.swag.filter(entry__isnull=False).exclude(entry__in=details.items).delete()
    for item in details.items:
        if not character.swag.filter(entry=item).exists():
            character.swag.create(entry=item, name=item.name, equipped=True)
    if details.portrait is not None:
        characters.set_portrait(character, details.portrait)
