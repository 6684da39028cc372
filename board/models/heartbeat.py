from django.db import models


class Heartbeat(models.Model):
    """One row: when the site could last take a move. See `fights/downtime.py`."""

    at = models.DateTimeField(null=True)  # none where `serve` does not keep it
    is_doubted = models.BooleanField(default=False)  # a write has failed since
    ballast = models.BinaryField(default=bytes)

    def __str__(self) -> str:
        return f"Alive at {self.at}"
