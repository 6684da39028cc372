from datetime import timedelta

from django.db import models

from board.time import now

SHORTEST_OUTAGE = timedelta(seconds=3)


class Heartbeat(models.Model):
    """One row: when the site could last take a move. See `fights/outages.py`."""

    at = models.DateTimeField(null=True)  # null unless `serve` runs the site
    is_doubted = models.BooleanField(default=False)  # a write has failed since `at`
    reached_url = models.TextField(blank=True)  # the site's own address, once it has answered
    is_cut_off = models.BooleanField(default=False)  # it has stopped answering
    date_is_trusted_from = models.DateTimeField(null=True)  # a gap may be a system clock jump
    ballast = models.BinaryField(default=bytes)

    def __str__(self) -> str:
        return f"Alive at {self.at}"

    @classmethod
    def is_recent(cls) -> bool:
        """If so, a scheduler is running, and a request can leave long work to it."""
        return cls.objects.filter(
            at__range=(now() - SHORTEST_OUTAGE, now() + SHORTEST_OUTAGE)
        ).exists()
