"""Converts a stored character to the immutable one that the rules use."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from board.records import LARGEST_NUMBER, Codec
from gank.catalogue.entries import Catalogue
from gank.models import Alteration, CatalogueEntry, Character, Combatant, Effect, Feat
from gank.models.catalogue import modifier
from gank.models.characters import NUMBERS
from gank.rules import character as rules

CHARACTER: Codec[rules.Character] = Codec(rules.Character)
STATE: Codec[rules.State] = Codec(rules.State)


def at_full_strength(
    character: Character, catalogue: Catalogue, items: Iterable[CatalogueEntry] | None = None
) -> rules.Character:
    """`items` stands in for the equipped swag of a character that is not saved yet."""
    altered: list[Alteration] = []
    if items is None:
        items = [
            catalogue.by_id[s.entry_id] for s in character.swag.all() if s.equipped and s.entry_id
        ]
        altered = [a for a in character.alterations.all() if a.status == a.Status.DONE and a.amount]
    held = catalogue.held(character.ranks) | dict.fromkeys(items, 1)

    every = [(entry, effect) for entry in held for effect in entry.all_effects]

    def effects(kind: Effect.Kind) -> Iterator[tuple[str, Effect, int]]:
        for entry, effect in every:
            if effect.kind == kind:
                source = catalogue.by_id[effect.attribute_id or entry.pk]
                if times := held.get(source, 0) if effect.per_rank else 1:
                    yield entry.name, effect, times

    moves = [effect.move_id for _, effect, _ in effects(Effect.Kind.MOVE) if effect.move_id]
    moves += character.moves.values_list("pk", flat=True) if character.is_cast else []
    moves += [
        move.pk for move in catalogue.moves.values() if move.for_everyone and not move.withdrawn
    ]
    from_items = {effect.move_id: it.slug for it, effect in every if it.kind == it.Kind.ITEM}

    def listed_move(pk: int) -> rules.ListedMove:
        move = catalogue.listed_move(pk)
        return replace(move, uses_up=from_items.get(pk, move.name)) if move.uses_up else move

    priority = character.mind + sum(e.amount * n for _, e, n in effects(Effect.Kind.PRIORITY))
    return rules.Character(
        name=character.name,
        side=1,
        mind=character.mind,
        body=character.body,
        soul=character.soul,
        natural_integrity=character.natural_integrity,
        skill_points=character.natural_skill_points,
        ranking=character.ranking,
        priority=max(min(priority, LARGEST_NUMBER), -LARGEST_NUMBER),
        modifiers=(
            *(modifier(name, effect, n) for name, effect, n in effects(Effect.Kind.MODIFIER)),
            *(modifier("Alteration", each) for each in altered),
        ),
        reactions=tuple(
            rules.Reaction(
                name=name,
                ability=effect.ability,  # type: ignore[arg-type]
                amount=effect.amount * times,
                skill_cost=effect.skill_cost,
            )
            for name, effect, times in effects(Effect.Kind.REACTION)
        ),
        listed_moves=tuple(listed_move(pk) for pk in dict.fromkeys(moves)),
        second_move=any(effects(Effect.Kind.SECOND_MOVE)),
    )


def states_of(character: Character) -> tuple[rules.State, ...]:
    return tuple(STATE.load(state) for state in character.states)


def entering(seat: Combatant, catalogue: Catalogue, *, lasting: bool) -> rules.Character:
    """A spar is fought on a copy at full strength."""
    if seat.character is None:
        return CHARACTER.load(seat.creature)
    character = seat.character
    frozen = (as_it_stands if lasting else at_full_strength)(character, catalogue)
    return replace(frozen, name=seat.name, side=seat.side)


def as_it_stands(character: Character, catalogue: Catalogue) -> rules.Character:
    return replace(
        at_full_strength(character, catalogue),
        integrity=character.integrity,
        skill_points=character.skill_points,
        states=states_of(character),
    )


def facts(character_id: int) -> dict[str, object]:
    """Describe the sheet as now stored, for a confirmation page."""
    character = Character.objects.get(pk=character_id)
    held = Catalogue(character.campaign).held(character.ranks)
    written = character.alterations.exclude(status=Alteration.Status.UNWRITTEN)
    return {
        **{label: getattr(character, name) for name, label in NUMBERS.items()},
        **{entry.name: ranks if entry.most_ranks > 1 else "held" for entry, ranks in held.items()},
        "Swag": ", ".join(each.name for each in character.swag.all()) or "none",
        "Alterations": "; ".join(_describe_alteration(each) for each in written) or "none",
        "The build": "final" if character.build_is_final else "can be redone",
        "The character": character.get_status_display(),
    }


def _describe_alteration(alteration: Alteration) -> str:
    effect = f" ({modifier('', alteration).effect})" if alteration.amount else ""
    is_asked = alteration.status == Alteration.Status.ASKED
    waits = f", if {alteration.character.judge} agrees" if is_asked else ""
    return f"{alteration.text}{effect}{waits}"


def summary(character: Character) -> str:
    """For a moderator, who may be a player in the character's campaign."""
    if character.has_hidden_numbers:
        return "Only the narrator sees the numbers"
    numbers = (f"{label} {getattr(character, name)}" for name, label in NUMBERS.items())
    to_place = character.feats.filter(status=Feat.Status.EARNED).count()
    return f"{', '.join(numbers)}, points to place {to_place}"
