from django.conf import settings
from django.db import models

from accounts import addresses
from board.time import now


class PostImage(models.Model):
    """An uploaded image for posts and lore."""

    key = models.CharField(max_length=40, unique=True)  # it ends with the size, as in "…-640x480"
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="post_images")
    alt = models.CharField(max_length=200)  # only to fill in its tag, where a post has its own copy
    large = models.BinaryField()  # both are empty once a moderator has removed it
    small = models.BinaryField()
    size = models.PositiveIntegerField()  # in bytes
    is_deleted = models.BooleanField(default=False, db_index=True)  # but kept for an open report
    at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.alt

    @property
    def url(self) -> str:
        return addresses.url("post_image", self.key)

    @property
    def small_url(self) -> str:
        return addresses.url("small_post_image", self.key)

    @property
    def tag(self) -> str:
        return f"[img={self.alt}]{self.url}[/img]"
