"""A campaign is a forum with members. Membership is stored by `board`, and the rest here."""

import secrets

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models

from accounts import addresses
from accounts.models import User
from board import stored_tasks
from board.models import Forum, Location, Picture, Post, Prose, Thread
from gank.rules.building import EXTRA_POINTS, SCORE_POINTS

TURN_HOURS = 72


def new_token() -> str:
    return secrets.token_hex(12)


class Campaign(Forum, Prose):
    prose_fields = ("pitch", "pitch_html")

    pitch = models.TextField(blank=True)
    pitch_html = models.TextField(blank=True)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    # Shown in the public list of campaigns that want players, even for a members-only campaign.
    call = models.CharField(max_length=300, blank=True)
    token = models.CharField(max_length=24, unique=True, default=new_token)  # in the invitation URL
    notes = models.TextField(blank=True)  # private to the narrators
    # The thread for out-of-character posts.
    talk = models.ForeignKey(Thread, models.PROTECT, null=True, related_name="+")

    score_points = models.PositiveSmallIntegerField(default=SCORE_POINTS)
    extra_points = models.PositiveSmallIntegerField(default=EXTRA_POINTS)
    free_pairing = models.BooleanField(default=False)
    hides_numbers = models.BooleanField(default=True)  # of the cast, from players
    turn_hours = models.PositiveSmallIntegerField(null=True, default=TURN_HOURS)

    def expire_tasks(self) -> None:
        stored_tasks.expire(self.candidates.values_list("player", flat=True), self.pk)

    def is_run_by(self, reader: User | AnonymousUser) -> bool:
        """Return whether the reader is one of its narrators, and it has not ended."""
        return self.is_narrated_by(reader) and not self.is_ended

    def may_be_written_by(self, player: User) -> bool:
        return self.is_run_by(player)

    @property
    def invitation_url(self) -> str:
        return settings.SITE_URL + addresses.url("gank:join", self.token)

    @property
    def day(self) -> int:
        """The current day of story time, counted from 1."""
        passed = self.narrator_actions.filter(post__undone=False)
        return 1 + int(passed.aggregate(days=models.Sum("days", default=0))["days"])


class Candidate(models.Model):
    """A player who has been invited by name, or has asked to join."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="candidates")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="candidacies")
    is_invited = models.BooleanField()
    message = models.TextField(blank=True)  # to the narrators

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("player", "campaign", name="one_candidate_a_player")]

    def __str__(self) -> str:
        return str(self.player)


class Handout(Prose):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="handouts")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="handouts")
    title = models.CharField()
    text = models.TextField()
    html = models.TextField()
    is_shown = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return addresses.url("gank:handout", self.pk)

    def may_be_written_by(self, player: User) -> bool:
        return self.campaign.is_run_by(player)

    @property
    def location(self) -> Location:
        return Location(self.campaign_id)


class NarratorAction(models.Model):
    """A narrator's reward or passing of time, with the changes needed to undo it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="narrator_actions")
    # The action has been undone if its post is marked as undone.
    post = models.OneToOneField(Post, models.PROTECT, related_name="+")
    days = models.PositiveSmallIntegerField(default=0)
    characters = models.ManyToManyField("gank.Character", related_name="+")
    changes = models.JSONField(default=list)  # see board.moderation.snapshots

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        slip = self.post.slip or {}
        return str(slip.get("lead") or slip["headline"])
