"""Web Push keys and subscriptions. They are in the database, so every process shares them."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import models

from board.time import now


class PushKey(models.Model):
    """The site's one VAPID key pair. Existing subscriptions stop working if it changes."""

    private_pem = models.TextField()
    public_pem = models.TextField()

    def __str__(self) -> str:
        return "The site's push key"


class Device(models.Model):
    """One browser's subscription. It belongs to one player at a time."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="devices")
    digest = models.CharField(max_length=64, unique=True)  # of the endpoint. Its cookie holds it
    endpoint = models.TextField()
    p256dh = models.CharField(max_length=90)
    auth = models.CharField(max_length=30)
    name = models.CharField(max_length=40)
    session_key = models.CharField(max_length=40)  # the subscription ends with this session
    added_at = models.DateTimeField(default=now)
    paused_until = models.DateTimeField(default=now)  # as its push service has asked

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def origin(self) -> str:
        parts = urlsplit(self.endpoint)
        return f"{parts.scheme}://{parts.netloc}"
