import re
from typing import Self

from django.conf import settings
from django.db import models

from accounts import names
from board.referee import Refusal

NOT_A_LETTER = r"[\W_]*+"
LONG_NUMBER = 6  # a number with this many digits matches however they are grouped


class Removal(models.Model):
    """Words that a moderator removed. They are stored so that the ruling can be overturned."""

    number = models.PositiveIntegerField(unique=True)  # makes its placeholder unique
    source = models.CharField(max_length=60, blank=True)  # see moderation.redaction
    row_id = models.BigIntegerField(null=True)
    home = models.CharField(max_length=60)  # the kind of row on whose page they were
    home_id = models.BigIntegerField()
    threads = models.JSONField()  # in which copies were looked for
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="removals"
    )
    was = models.TextField()
    left = models.TextField(blank=True)  # in the source
    stand_in = models.CharField(max_length=30, blank=True)  # in the copies
    name_key = models.TextField(blank=True, db_index=True)  # if they were a name
    in_force = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"Removal {self.number}"

    def found_in(self, text: str) -> str:
        """The removed words as they appear in `text`, ignoring case and punctuation, or ""."""
        was = names.folded(self.was)
        number = r"\d" if sum(map(str.isdigit, was)) >= LONG_NUMBER else r"\d+"
        pieces = re.findall(rf"{number}|[^\W\d_]+", was) or [re.escape(self.was)]
        found = re.search(rf"(?<![^\W_]){NOT_A_LETTER.join(pieces)}(?![^\W_])", names.folded(text))
        return found[0] if found else ""

    @staticmethod
    def key_of(name: str) -> str:
        return " ".join(names.folded(name).replace("_", " ").split())

    @classmethod
    def of_name(cls, name: str, **lookup: object) -> Self | None:
        return cls.objects.filter(name_key=cls.key_of(name), in_force=True, **lookup).first()

    @classmethod
    def check_name(cls, name: str) -> None:
        if cls.of_name(name):
            raise Refusal("A moderator has removed that name from the site. Pick another.")
