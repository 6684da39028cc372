"""New accounts: how they came in, and what they have written past their limits."""

import secrets
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import models
from django.db.models import F, Q

from accounts import addresses
from board.models.threads import Forum, Thread
from board.time import now


def new_token() -> str:
    return secrets.token_hex(10)


class Invitation(models.Model):
    """A link by which people sign up, whichever way in the site has, unless it is closed."""

    token = models.CharField(max_length=20, unique=True, default=new_token, editable=False)
    note = models.CharField("who it is for", max_length=100, help_text="Only moderators read this.")
    places = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="How many may sign up by it. Leave it empty for no limit."
    )
    last_day = models.DateField(null=True, blank=True, help_text="Leave it empty for no end.")
    uses = models.PositiveIntegerField(default=0, editable=False)
    is_withdrawn = models.BooleanField("withdrawn", default=False)

    class Meta:
        ordering = ["-pk"]
        verbose_name = "invitation link"

    def __str__(self) -> str:
        return self.note

    @property
    def url(self) -> str:
        return settings.SITE_URL + addresses.url("invitation", self.token)

    @classmethod
    def usable(cls) -> models.QuerySet["Invitation"]:
        has_room = Q(places=None) | Q(uses__lt=F("places"))
        is_current = Q(last_day=None) | Q(last_day__gte=now().date())
        return cls.objects.filter(has_room, is_current, is_withdrawn=False)


class Newcomer(models.Model):
    """What a new account said when it applied, and how much of each limit it has used."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    has_applied = models.BooleanField(default=False)
    message = models.TextField(blank=True)

    links = models.PositiveIntegerField(default=0)
    private_links = models.PositiveIntegerField(default=0)  # in members-only campaigns
    mentions = models.PositiveIntegerField(default=0)
    threads = models.PositiveIntegerField(default=0)
    invitations = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.player)


class HeldText(models.Model):
    """A new thread, a reply, or new text for an existing row, which waits for a moderator."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="held_texts")
    text = models.TextField()
    reason = models.CharField()
    at = models.DateTimeField(default=now)

    forum = models.ForeignKey(Forum, models.CASCADE, null=True, related_name="+")
    title = models.CharField(blank=True)
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="+")
    persona = models.CharField(max_length=40, blank=True)
    place = models.CharField(max_length=30, blank=True)  # the label of the row's model
    place_id = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = "held post"

    def __str__(self) -> str:
        return f"{self.player}: {self.description}"

    def get_absolute_url(self) -> str:
        return addresses.url("held")

    def row(self) -> Any:
        """The row that it is new text for, unless that has been deleted."""
        return apps.get_model(self.place)._base_manager.filter(pk=self.place_id).first()

    @property
    def description(self) -> str:
        if self.place:
            return f"New text for “{self.row() or 'something since deleted'}”"
        return f"A reply in “{self.thread}”" if self.thread else f"A new thread, “{self.title}”"


class SpamRemoval(models.Model):
    """What was taken down with a spam account, so that it can be put back."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    # A hidden thread, to which the account's replies in other threads were moved.
    thread = models.ForeignKey(Thread, models.PROTECT, related_name="+")
    taken_down = models.JSONField()

    def __str__(self) -> str:
        return str(self.player)
