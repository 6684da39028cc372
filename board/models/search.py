from django.db import models


class SearchRow(models.Model):
    """A post's row in the full-text index. Each database makes the table in its own way."""

    rowid = models.BigIntegerField(primary_key=True)  # the post's id

    class Meta:
        managed = False
        db_table = "board_search"

    def __str__(self) -> str:
        return f"The words of post {self.pk}"
