from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts import addresses
from board.models.fights import Fight

CHALLENGE_LIFE = timedelta(days=7)


class Challenge(models.Model):
    """An offer to fight whoever takes it first."""

    class Status(models.TextChoices):
        OPEN = "open"
        TAKEN = "taken"
        WITHDRAWN = "withdrawn"
        LAPSED = "lapsed"

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="challenges")
    game = models.CharField(max_length=20)
    sheet_id = models.BigIntegerField()  # of its game's own model
    close_only = models.BooleanField(default=False)
    lapses_at = models.DateTimeField()
    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN)
    fight = models.OneToOneField(Fight, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "game", "sheet_id", condition=Q(status="open"), name="one_challenge_a_sheet"
            )
        ]
        indexes = [models.Index(fields=["status", "lapses_at"])]

    def __str__(self) -> str:
        return f"A challenge by {self.player}"

    def get_absolute_url(self) -> str:
        return addresses.url("challenge", self.pk)
