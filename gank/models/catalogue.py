"""The catalogue, which moderators edit and campaigns add to. A fight copies what it needs."""

import secrets
from typing import Any, Self, TypeVar

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.functional import cached_property  # the only kind that Prefetch can fill

from accounts.names import folded
from board.validators import between
from gank.models.campaigns import Campaign
from gank.rules import character as rules

LARGEST_MODIFIER = 100
LONGEST_STATE = 20
MOST_TARGETS = 6


def own_slug() -> str:
    """For a campaign's own entry. It is random, since a slug cannot be redacted from sheets."""
    return f"own-{secrets.token_hex(8)}"


class Ability(models.TextChoices):
    MIND = "mind"
    BODY = "body"
    SOUL = "soul"


class When(models.TextChoices):
    ALWAYS = "always"
    ATTACKING = "attacking", "When attacking"
    DEFENDING = "defending", "When defending"


def amount_field(**options: Any) -> "models.IntegerField[int, int]":
    return models.IntegerField(validators=between(-LARGEST_MODIFIER, LARGEST_MODIFIER), **options)


D = TypeVar("D", bound="Described")


class DescribedQuerySet(models.QuerySet[D]):
    def known_in(self, campaign_id: int | None) -> Self:
        """Return the site's rows, and those of the campaign if one is given."""
        return self.filter(Q(campaign=None) | Q(campaign=campaign_id))


class Described(models.Model):
    campaign = models.ForeignKey(
        Campaign, models.PROTECT, null=True, editable=False, related_name="+"
    )
    description = models.CharField(max_length=300)
    published = models.BooleanField(
        "from Gank's own pages", default=False, help_text="The rulebook then marks it Published."
    )
    withdrawn = models.BooleanField(
        default=False, help_text="It is no longer offered. Sheets and fights that have it keep it."
    )

    objects = DescribedQuerySet.as_manager()

    class Meta:
        abstract = True

    def check_name_is_free(self, name: str) -> None:
        """Names must be unique ignoring case, since a fight refers to entries by name."""
        others = type(self).objects.known_in(self.campaign_id).exclude(pk=self.pk)
        if folded(name) in (folded(str(each)) for each in others):
            raise ValidationError(
                {"name": "Another has this name. Players could not tell them apart."}
            )


class StateKind(Described):
    class Allows(models.TextChoices):
        ALL = "all", "all actions"
        SIMPLE = "simple", "Simple Actions only"
        NONE = "none", "no actions"

    name = models.CharField(max_length=40)
    allows = models.CharField(max_length=6, choices=Allows, default=Allows.ALL)
    stacks = models.BooleanField(default=False, help_text="It is held alongside other states.")
    turns = models.IntegerField(
        null=True,
        blank=True,
        validators=between(1, LONGEST_STATE),
        help_text="Of its holder. Empty for until it is left.",
    )
    score_name = models.CharField(max_length=20, blank=True, help_text="Such as Grip.")
    score = models.IntegerField(null=True, blank=True, validators=between(0, 1000))
    escape = models.CharField(
        max_length=4, choices=Ability, blank=True, help_text="Beat the score with this to leave."
    )

    class Meta:
        ordering = ["name"]
        verbose_name = "state"
        constraints = [
            models.UniqueConstraint("name", condition=Q(campaign=None), name="one_state")
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.check_name_is_free(self.name)
        if bool(self.score_name) != (self.score is not None):
            raise ValidationError("A score needs both a name and a number.")
        if self.escape and not self.score_name:
            raise ValidationError("An escape needs a score to clash against.")
        if self.allows == self.Allows.ALL:
            return
        if not (self.turns or self.escape):
            raise ValidationError("A state that limits actions needs a duration or an escape.")
        if self.pk and (free := self.inflicted_by.filter(skill_cost=0).first()):
            raise ValidationError(
                f"{free} inflicts this for free, so it could be chained for ever."
            )

    @property
    def frozen(self) -> rules.State:
        scores = [rules.StateScore(name=self.score_name, amount=self.score or 0)]
        return rules.State(
            name=self.name,
            allows=self.allows,  # type: ignore[arg-type]
            stacks=self.stacks,
            turns=self.turns,
            modifiers=tuple(modifier(self.name, each) for each in self.modifiers.all()),
            scores=tuple(scores) if self.score_name else (),
            escape=self.escape or None,  # type: ignore[arg-type]
        )


class StateModifier(models.Model):
    state = models.ForeignKey(StateKind, models.CASCADE, related_name="modifiers")
    ability = models.CharField("score", max_length=4, choices=Ability)
    amount = amount_field()
    when = models.CharField(max_length=9, choices=When, default=When.ALWAYS)

    class Meta:
        ordering = ["pk"]
        verbose_name = "modifier"

    def __str__(self) -> str:
        return modifier("", self).effect


def modifier(source: str, row: Any, times: int = 1) -> rules.Modifier:
    """Build a Modifier from any row with `ability`, `amount` and `when`."""
    return rules.Modifier(
        name=source,
        ability=row.ability,
        amount=row.amount * times,
        when=row.when,
        optional=getattr(row, "optional", False),
    )


def state_field(related_name: str = "+", help_text: str = "") -> Any:
    return models.ForeignKey(
        StateKind, models.PROTECT, related_name, null=True, blank=True, help_text=help_text
    )


class MoveKind(Described):
    name = models.CharField(max_length=40)
    for_everyone = models.BooleanField(
        default=False, help_text="Otherwise an attribute or item must grant it."
    )
    actor_score = models.CharField(max_length=4, choices=Ability, blank=True)
    target_score = models.CharField(
        max_length=4, choices=Ability, blank=True, help_text="Leave both empty for no clash."
    )
    bonus = amount_field(default=0)
    skill_cost = models.IntegerField(default=0, validators=between(0, 20))
    damage = models.BooleanField(default=False)
    inflicts = state_field("inflicted_by", "The target enters this on a success.")
    surprise = models.BooleanField(default=False, help_text="That state lands before the clash.")
    requires = state_field(help_text="The actor must be in this, and leaves it.")
    enters = state_field(help_text="The actor enters this.")
    targets = models.IntegerField(default=1, validators=between(1, MOST_TARGETS))
    restores = models.IntegerField(
        default=0,
        validators=between(0, LARGEST_MODIFIER),
        help_text="Integrity, to an ally or oneself.",
    )
    helps = models.IntegerField(
        default=0, validators=between(0, LARGEST_MODIFIER), help_text="Added to their next clash."
    )
    guards = models.BooleanField(default=False, help_text="Takes the next attack on an ally.")
    uses_up = models.BooleanField(default=False, help_text="The item that gives it is used up.")

    class Meta:
        ordering = ["name"]
        verbose_name = "move"
        constraints = [models.UniqueConstraint("name", condition=Q(campaign=None), name="one_move")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.check_name_is_free(self.name)
        if bool(self.actor_score) != bool(self.target_score):
            raise ValidationError("A clash needs both scores.")
        if not self.actor_score and (self.damage or self.inflicts):
            raise ValidationError("A move needs a clash to affect anyone else.")
        if self.actor_score and (self.restores or self.helps or self.guards):
            raise ValidationError("A move that restores, helps or guards has no clash.")
        if (self.targets or 0) > 1 and not self.actor_score:
            raise ValidationError("Only a clash has several targets.")
        if (self.restores or (self.targets or 0) > 1) and not (self.skill_cost or self.uses_up):
            raise ValidationError(
                "A move that restores or strikes several must cost Skill Points, or be used up."
            )
        if self.inflicts and self.inflicts.allows != StateKind.Allows.ALL and not self.skill_cost:
            raise ValidationError(
                f"{self.inflicts} limits actions, so this must cost Skill Points. "
                "Otherwise it could be chained for ever."
            )


class CatalogueEntry(Described):
    """A species, a body type, an attribute or an item. One with no effects is only descriptive."""

    class Kind(models.TextChoices):
        SPECIES = "species"
        BODY_TYPE = "body_type", "Body type"
        NATURAL = "natural", "Natural Attribute"
        COMMON = "common", "Common Attribute"
        SPECIAL = "special", "Special Attribute"
        ITEM = "item"

    ATTRIBUTES = (Kind.NATURAL, Kind.COMMON, Kind.SPECIAL)

    name = models.CharField(max_length=40)
    slug = models.SlugField(unique=True, help_text="Sheets know it by this, so it never changes.")
    kind = models.CharField(max_length=9, choices=Kind)
    price = models.IntegerField(
        null=True,
        blank=True,
        validators=between(0, 100),
        help_text="Of an attribute, for each rank. Empty: not for sale. "
        "0: comes by itself to anyone who has what it requires.",
    )
    paid_in = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"most_ranks__gt": 1},
        help_text="The price is in ranks of this attribute, not in points.",
    )
    requires = models.ManyToManyField("self", symmetrical=False, blank=True)
    most_ranks = models.IntegerField(default=1, validators=between(1, 100))
    named_freely = models.BooleanField(
        default=False, help_text="The player names this species or body type."
    )
    starting_pick = models.BooleanField(
        default=False, help_text="A new character may choose this item."
    )

    class Meta:
        ordering = ["named_freely", "name"]
        verbose_name = "species, attribute or item"
        verbose_name_plural = "species, attributes and items"

    def __str__(self) -> str:
        return self.name

    # A Catalogue prefetches into these lists, which saves making two querysets for each entry.
    @cached_property
    def all_effects(self) -> list["Effect"]:
        return list(self.effects.all())

    @cached_property
    def all_required(self) -> list["CatalogueEntry"]:
        return list(self.requires.all())

    @classmethod
    def items_in(cls, campaign_id: int | None) -> "models.QuerySet[CatalogueEntry]":
        return cls.objects.known_in(campaign_id).filter(kind=cls.Kind.ITEM, withdrawn=False)

    def clean(self) -> None:
        self.check_name_is_free(self.name)
        known = CatalogueEntry.objects.known_in(self.campaign_id)
        offered = known.filter(kind=self.kind, withdrawn=False).exclude(pk=self.pk)
        if self.withdrawn and self.kind in (self.Kind.SPECIES, self.Kind.BODY_TYPE) and not offered:
            raise ValidationError(
                {"withdrawn": "It is the last of its kind, and a character needs one."}
            )
        if self.kind not in self.ATTRIBUTES and (self.price is not None or self.most_ranks != 1):
            raise ValidationError("Only an attribute has a price or ranks.")
        if self.paid_in and (not self.price or self.paid_in == self):
            raise ValidationError("To be paid in ranks, it needs a price in another attribute.")
        if self.starting_pick and self.kind != self.Kind.ITEM:
            raise ValidationError("Only an item can be a starting pick.")


class Effect(models.Model):
    class Kind(models.TextChoices):
        POINTS = "points", "Points in a score"
        FREE_POINTS = "free_points", "More points to place"
        SKILL_POINTS = "skill_points", "Skill Points"
        GRANT = "grant", "Ranks of an attribute"
        MODIFIER = "modifier", "A modifier"
        PRIORITY = "priority", "A change of Priority"
        REACTION = "reaction", "A Reaction"
        MOVE = "move", "A move"
        SECOND_MOVE = "second_move", "A second Move Action"

    # These apply once, when the entry is gained. The others apply for as long as it is held.
    ONCE = (Kind.POINTS, Kind.FREE_POINTS, Kind.SKILL_POINTS, Kind.GRANT)
    NEEDS: dict[str, str] = {
        Kind.POINTS: "ability",
        Kind.MODIFIER: "ability",
        Kind.REACTION: "ability",
        Kind.GRANT: "attribute",
        Kind.MOVE: "move",
    }

    entry = models.ForeignKey(CatalogueEntry, models.CASCADE, related_name="effects")
    kind = models.CharField(max_length=12, choices=Kind)
    ability = models.CharField("score", max_length=4, choices=Ability, blank=True)
    amount = amount_field(default=1)
    per_rank = models.BooleanField(default=False)
    attribute = models.ForeignKey(
        CatalogueEntry,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"kind__in": CatalogueEntry.ATTRIBUTES},
        help_text="The one that is granted, or whose ranks are counted if not this entry's.",
    )
    when = models.CharField(max_length=9, choices=When, default=When.ALWAYS)
    optional = models.BooleanField(default=False, help_text="Counts only when the actor picks it.")
    skill_cost = models.IntegerField(default=0, validators=between(0, 20))
    move = models.ForeignKey(MoveKind, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_kind_display()

    def clean(self) -> None:
        if (needed := self.NEEDS.get(self.kind)) and not getattr(self, needed):
            raise ValidationError({needed: "This kind of effect needs it."})
        if self.kind in (*self.ONCE, self.Kind.REACTION) and (self.amount or 0) < 1:
            raise ValidationError({"amount": "It must be at least 1."})
        if self.optional and self.when == When.DEFENDING:
            raise ValidationError({"optional": "Only an actor picks, so none is for defending."})
        if self.skill_cost and self.kind != self.Kind.REACTION:
            cause = "Only a Reaction is charged for. A move's cost is on the move's own page."
            raise ValidationError({"skill_cost": cause})
        never_gained = self.entry.kind == CatalogueEntry.Kind.ITEM or self.entry.price == 0
        if self.kind in self.ONCE and never_gained:
            raise ValidationError({"kind": "An item or a free attribute cannot give this."})
        if self.kind == self.Kind.FREE_POINTS and self.entry.kind in CatalogueEntry.ATTRIBUTES:
            raise ValidationError({"kind": "Only a species or a body type can give this."})
