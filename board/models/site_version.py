from django.db import models


class SiteVersion(models.Model):
    """It has one row at most. See `board.site_cache`."""

    number = models.BigIntegerField()

    def __str__(self) -> str:
        return str(self.number)
