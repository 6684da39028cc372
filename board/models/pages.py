from django.db import models

from accounts import addresses
from board.models.prose import Prose
from board.time import now


class Page(Prose):
    """One of the governor's own pages. With no text, it is not shown."""

    FRONT, PRIVACY = "front", "privacy"  # the front page shows the first, and has no other address
    BUILT_IN = (FRONT, "about", "conduct", PRIVACY, "rules")
    IS_WRITTEN = ~models.Q(text="") | models.Q(slug=PRIVACY)  # the site writes most of that one

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=60)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    rulebook = models.CharField(max_length=20, blank=True)  # the game whose rulebook shows it too
    changed_at = models.DateTimeField(default=now)
    announcement = models.ForeignKey("board.Thread", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return (
            addresses.url("home") if self.slug == self.FRONT else addresses.url("page", self.slug)
        )
