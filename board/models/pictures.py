from django.db import models
from django.urls import reverse


class Picture(models.Model):
    """A small WebP, kept in the database so that one backup holds everything. It never changes."""

    data = models.BinaryField()

    def __str__(self) -> str:
        return "your picture"

    @property
    def url(self) -> str:
        return reverse("picture", args=[self.pk])

    @classmethod
    def replacing(cls, old_id: int | None, data: bytes) -> "Picture | None":
        """Deletes the old picture, and returns a new one unless `data` is empty."""
        cls.objects.filter(pk=old_id or 0).delete()
        return cls.objects.create(data=data) if data else None
