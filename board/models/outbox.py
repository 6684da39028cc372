from django.db import models

from board.time import now


class Outgoing(models.Model):
    """An email or a webhook call. It commits with what caused it, and is sent afterwards."""

    class Channel(models.TextChoices):
        EMAIL = "email"
        DISCORD = "discord"

    channel = models.CharField(max_length=7, choices=Channel)
    payload = models.JSONField()
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=now, db_index=True)

    def __str__(self) -> str:
        return f"{self.get_channel_display()} {self.pk}"
