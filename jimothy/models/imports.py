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
