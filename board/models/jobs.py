from django.db import models


class Job(models.Model):
    """Work that must follow a commit. See `board.jobs`."""

    name = models.CharField(max_length=40)
    arguments = models.JSONField()
    due_at = models.DateTimeField(db_index=True)  # when the scheduler takes it over

    def __str__(self) -> str:
        return f"Job {self.pk}: {self.name}"
