"""The catalogue loaded into memory, with descriptions of its entries."""

from collections import Counter
from collections.abc import Mapping
from copy import copy
from functools import cache
from typing import Any

from django.db.models import Prefetch

from board import site_cache
from board.referee import counted, listed
from gank.models import Campaign, CatalogueEntry, Effect, MoveKind, StateKind
from gank.models.catalogue import modifier
from gank.rules import building
from gank.rules.building import Offer, lacking
from gank.rules.character import ListedMove, State

PREFETCHED = {"effects": "all_effects", "requires": "all_required"}


class Catalogue:
    def __init__(self, campaign: Campaign | None = None) -> None:
        self.campaign, pk = campaign, campaign.pk if campaign else None
        lists = (Prefetch(relation, to_attr=name) for relation, name in PREFETCHED.items())
        entries = CatalogueEntry.objects.known_in(pk).prefetch_related(*lists)
        self.by_id = {entry.pk: entry for entry in entries}
        self.entries = {entry.slug: entry for entry in self.by_id.values()}
        self.offers = {slug: self._offer(entry) for slug, entry in self.entries.items()}
        self.states = StateKind.objects.known_in(pk).prefetch_related("modifiers").in_bulk()
        self.moves = MoveKind.objects.known_in(pk).in_bulk()
        self.listed_move = cache(self._listed_move)

    def reckon(self, build: building.Build) -> building.Reckoning:
        points = (self.campaign.score_points, self.campaign.extra_points) if self.campaign else ()
        return building.reckon(build, self.offers, *points)

    def listing(self) -> dict[str, list[tuple[Any, str, str]]]:
        """Return (row, price, what it gives) for every entry, move and state, by heading."""
        entries = {
            kind.label: [(it, self.price_of(it), self.gives(it)) for it in self.of_kind(kind)]
            for kind in CatalogueEntry.Kind
        }
        return entries | {
            "Move": [
                (move, "anyone" * move.for_everyone, self.listed_move(pk).effect)
                for pk, move in self.moves.items()
            ],
            "State": [(state, "", state.frozen.effect) for state in self.states.values()],
        }

    def of_kind(self, *kinds: str) -> list[CatalogueEntry]:
        """Return entries of these kinds, except withdrawn ones."""
        return [it for it in self.entries.values() if it.kind in kinds and not it.withdrawn]

    def for_sale(self, *, at_creation: bool) -> list[CatalogueEntry]:
        """Return attributes that can be bought. Natural Attributes are sold only at creation."""
        kinds = CatalogueEntry.ATTRIBUTES[0 if at_creation else 1 :]
        return [entry for kind in kinds for entry in self.of_kind(kind) if entry.price]

    def held(self, ranks: Mapping[str, int]) -> dict[CatalogueEntry, int]:
        """Return the ranks held of each entry, including free attributes that are unlocked."""
        return {
            self.entries[slug]: ranks.get(slug) or 1
            for slug, offer in self.offers.items()
            if ranks.get(slug) or (offer.price == 0 and not lacking(offer, ranks, self.offers))
        }

    def _offer(self, entry: CatalogueEntry) -> Offer:
        numbers: Counter[str] = Counter()
        grants: Counter[str] = Counter()
        for effect in entry.all_effects:
            if effect.kind == Effect.Kind.POINTS:
                numbers[effect.ability] += effect.amount
            elif effect.kind == Effect.Kind.SKILL_POINTS:
                numbers.update(building.more_skill_points("", effect.amount).numbers)
            elif effect.kind == Effect.Kind.GRANT and effect.attribute_id:
                grants[self.by_id[effect.attribute_id].slug] += effect.amount
        return Offer(
            slug=entry.slug,
            name=entry.name,
            price=entry.price,
            paid_in=self.by_id[entry.paid_in_id].slug if entry.paid_in_id else None,
            most_ranks=entry.most_ranks,
            requires=tuple(each.slug for each in entry.all_required),
            free_points=sum(e.amount for e in entry.all_effects if e.kind == e.Kind.FREE_POINTS),
            numbers=numbers,
            grants=grants,
        )

    def _listed_move(self, move_id: int) -> ListedMove:
        move = self.moves[move_id]
        requires = self._state(move.requires_id)
        return ListedMove(
            name=move.name,
            with_=move.actor_score or None,  # type: ignore[arg-type]
            against=move.target_score or None,  # type: ignore[arg-type]
            bonus=move.bonus,
            skill_cost=move.skill_cost,
            damage=move.damage,
            inflicts=self._state(move.inflicts_id),
            surprise=move.surprise,
            requires=requires.name if requires else None,
            enters=self._state(move.enters_id),
            targets=move.targets,
            restores=move.restores,
            helps=move.helps,
            guards=move.guards,
            uses_up=move.name if move.uses_up else None,
        )

    def _state(self, state_id: int | None) -> State | None:
        return self.states[state_id].frozen if state_id else None

    def price_of(self, entry: CatalogueEntry) -> str:
        if entry.price is None:
            return ""
        if entry.paid_in_id:
            price = f"{entry.price} {self.by_id[entry.paid_in_id]}"
        else:
            price = counted(entry.price, "point") if entry.price else "free"
        needs = [each.name for each in entry.all_required]
        price += " a rank" if entry.most_ranks > 1 else ""
        return f"{price}, needs {listed(needs)}" if needs else price

    def gives(self, entry: CatalogueEntry) -> str:
        return "; ".join(self._effect(effect) for effect in entry.all_effects)

    def _effect(self, effect: Effect) -> str:
        other = self.by_id[effect.attribute_id] if effect.attribute_id else None
        per_rank = f" for each rank of {other}" if other else " for each rank"
        each = per_rank if effect.per_rank else ""
        amount, score = effect.amount, effect.get_ability_display()
        match effect.kind:
            case Effect.Kind.GRANT if other:
                return f"{amount} {other}" if other.most_ranks > 1 else other.name
            case Effect.Kind.MODIFIER:
                words, *picked = modifier("", effect).effect.split(", ")
                return ", ".join([f"{words}{each}", *picked])
            case Effect.Kind.MOVE if effect.move_id:
                move = self.listed_move(effect.move_id)
                return f"the move {move.name} ({move.effect})"
        cost = f", for {counted(effect.skill_cost, 'Skill Point')}" if effect.skill_cost else ""
        wording: dict[str, str] = {
            Effect.Kind.POINTS: f"{counted(amount, 'point')} in {score}",
            Effect.Kind.FREE_POINTS: f"{amount} more points to place",
            Effect.Kind.SKILL_POINTS: counted(amount, "Skill Point"),
            Effect.Kind.PRIORITY: f"{amount:+} Priority{each}",
            Effect.Kind.REACTION: f"a Reaction that adds {amount} to {score}{each}{cost}",
            Effect.Kind.SECOND_MOVE: "two different Move Actions a turn, at most one an attack",
        }
        return wording[effect.kind]


def for_showing(campaign: Campaign | None = None) -> Catalogue:
    """A cached one, for pages and forms. A service loads its own.

    A sheet can gain a new entry just before the site's version changes, so the newest is checked.
    """
    pk = campaign.pk if campaign else None
    newest = CatalogueEntry.objects.known_in(pk).order_by("-pk")
    version = newest.values_list("slug", site_cache.VERSION).first()
    catalogue = copy(site_cache.cached(("catalogue", pk), lambda: Catalogue(campaign), version))
    catalogue.campaign = campaign
    return catalogue
