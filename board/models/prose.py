from typing import Any, ClassVar, NamedTuple

from django.db import models


class Location(NamedTuple):
    """Where prose is shown, which decides what it may quote. The default is a public page."""

    forum_id: int | None = None
    thread_id: int | None = None
    is_whisper: bool = False


class Prose(models.Model):
    """A row that holds BBCode and its HTML. Write them with `board.threads.prose`."""

    prose_fields: ClassVar[tuple[str, str]] = ("text", "html")

    # The text as written, if it quotes a post that its readers may not read now. The BBCode and
    # HTML fields then omit the quoted words, so that no page, form or export has to.
    full_text = models.TextField(blank=True, editable=False, serialize=False)
    quoted_posts = models.ManyToManyField(
        "board.Post", related_name="quoting_%(class)ss", editable=False, serialize=False
    )
    post_images = models.ManyToManyField(
        "board.PostImage", related_name="%(class)ss", editable=False, serialize=False
    )

    class Meta:
        abstract = True

    @property
    def as_written(self) -> str:
        return self.full_text or str(getattr(self, self.prose_fields[0]))

    def may_be_written_by(self, player: Any) -> bool:
        """Asked before text that was held for review is put in its place."""
        return False

    @property
    def location(self) -> Location:
        return Location()
