from django.db import models


class DemoMark(models.Model):
    """Its one row says that this database holds the demo, and must not be served as a real site."""

    filled_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Demo of {self.filled_at:%Y-%m-%d}"


class BackupFailure(models.Model):
    """Its one row says that the last automatic backup failed, and why."""

    at = models.DateTimeField()
    reason = models.TextField()

    def __str__(self) -> str:
        return self.reason
