import secrets

from django.conf import settings
from django.db import models

from board.time import now
from jimothy.models.nations import Nation
from jimothy.rules.stat_block import StatBlock


class StatBlockImport(models.Model):
    """A stat block earned elsewhere, which an officer must approve."""

    class Status(models.TextChoices):
        ASKED = "asked", "Awaits an officer"
        APPROVED = "approved"
        REFUSED = "refused"

    nation = models.ForeignKey(Nation, models.CASCADE, related_name="imports")
    source = models.TextField("what was pasted")
    level = models.PositiveIntegerField()
    max_hp = models.PositiveIntegerField("maximum HP")
    modifier = models.PositiveIntegerField()
    association = models.BooleanField()
    advanced = models.BooleanField()
    status = models.CharField(max_length=8, choices=Status, default=Status.ASKED)
    asked_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["-pk"]
        verbose_name = "stat-block import"

    def __str__(self) -> str:
        return f"{self.nation}: {self.stat_block}"

    @property
    def stat_block(self) -> StatBlock:
        return StatBlock(self.level, self.max_hp, self.modifier)


def new_code() -> int:
    return 1000 + secrets.randbelow(9000)


class Claim(models.Model):
    """A player's word that a nation is theirs. A false one keeps out no other."""

    nation = models.ForeignKey(Nation, models.CASCADE, related_name="claims")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="claims")
    message = models.CharField(max_length=300, blank=True)
    # Only its player and the moderators know it, so a telegram with it shows who has asked.
    code = models.PositiveSmallIntegerField(default=new_code)
    defense_forces = models.DecimalField(max_digits=10, decimal_places=2, null=True)
    asked_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["pk"]
        verbose_name = "claim to a nation"
        verbose_name_plural = "claims to nations"
        constraints = [models.UniqueConstraint("nation", "player", name="one_claim_a_player")]

    def __str__(self) -> str:
        return f"{self.player} claims {self.nation}"
