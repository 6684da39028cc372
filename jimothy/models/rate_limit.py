from django.db import models

from board.time import now


class RequestBudget(models.Model):
    """One row: how many more NationStates requests the site may make, and until when."""

    left = models.IntegerField(default=0)
    resets_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return f"{self.left} requests left"
