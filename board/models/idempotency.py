from django.db import models

from board.time import now


class IdempotencyKey(models.Model):
    """A form that has been sent, and the reply that it got. See `board.forms.idempotency`."""

    key = models.CharField(max_length=64, primary_key=True)
    reply = models.JSONField(null=True)  # null while the first request is running
    at = models.DateTimeField(default=now, db_index=True)

    def __str__(self) -> str:
        return f"A form sent at {self.at}"
