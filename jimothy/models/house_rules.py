from dataclasses import fields

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from board.time import now
from board.validators import between
from jimothy.rules.house_rules import LONGEST_TURN_HOURS, HouseRules

DEFAULTS = HouseRules()


class HouseRulesVersion(models.Model):
    """Never edited: a change is a new version, and the latest is in force."""

    NOTE_LENGTH = 200

    class Cap(models.TextChoices):
        ATTACK = "attack", "every attack, before the modifier"
        BASE = "base", "strength, so a special attack may reach a multiple of the cap"
        TOTAL = "total", "every attack, and again after the modifier"

    number = models.PositiveIntegerField(unique=True, editable=False)
    open_to_all = models.BooleanField(
        default=False, help_text="Any nation may play, with no embassy or confirmation."
    )
    require_verification = models.BooleanField(
        default=False, help_text="Only nations proved with NationStates may play, if it is linked."
    )
    damage_divisor = models.IntegerField(
        default=DEFAULTS.damage_divisor,
        validators=between(1, 1_000_000),
        help_text="Defense Forces for each point of damage.",
    )
    damage_cap = models.IntegerField(default=DEFAULTS.damage_cap, validators=between(1, 10_000))
    cap_applies_to = models.CharField(max_length=6, choices=Cap, default=DEFAULTS.cap_applies_to)
    minimum_damage = models.IntegerField(
        default=DEFAULTS.minimum_damage, validators=between(0, 10_000)
    )
    special_wait = models.IntegerField(
        default=DEFAULTS.special_wait,
        validators=between(0, 20),
        help_text="Ordinary attacks before each special one.",
    )
    special_multiplier = models.IntegerField(
        default=DEFAULTS.special_multiplier,
        validators=between(1, 20),
        help_text="How many times its strength a special attack deals.",
    )
    turn_hours = models.IntegerField(
        default=DEFAULTS.turn_hours, validators=between(1, LONGEST_TURN_HOURS)
    )
    compulsory_war_limit = models.IntegerField(
        null=True,
        blank=True,
        validators=between(1, 100),
        help_text="A member already in this many compulsory wars may decline. Empty for no limit.",
    )
    rematch_days = models.IntegerField(
        null=True,
        blank=True,
        validators=between(1, 365),
        help_text="A member may decline a rematch for this many days. Empty for never.",
    )
    note = models.CharField(
        max_length=NOTE_LENGTH, help_text="What changed and why. Players read this."
    )
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, editable=False, related_name="+"
    )
    made_at = models.DateTimeField(default=now, editable=False)

    class Meta:
        ordering = ["-number"]
        verbose_name = "version of the house rules"
        verbose_name_plural = "house rules"

    def __str__(self) -> str:
        return f"House rules, version {self.number}"

    def clean(self) -> None:
        if self.minimum_damage and self.damage_cap and self.minimum_damage > self.damage_cap:
            cause = f"It cannot be above the damage cap, which is {self.damage_cap}."
            raise ValidationError({"minimum_damage": cause})

    @classmethod
    def in_force(cls) -> "HouseRulesVersion":
        """Most of the game's pages ask, so the query is written as SQL."""
        newest = "SELECT * FROM jimothy_houserulesversion ORDER BY number DESC LIMIT 1"
        return next(iter(cls.objects.raw(newest)), None) or cls(number=0)

    @property
    def figures(self) -> HouseRules:
        return HouseRules(**{each.name: getattr(self, each.name) for each in fields(HouseRules)})
