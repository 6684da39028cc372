"""A scene is a campaign's thread with no turn order."""

from django.conf import settings
from django.db import models

from board.models import Post, Thread
from gank.models.campaigns import Campaign
from gank.models.characters import Character

MOST_OF_ONE = 12  # the most copies of a cast member in a scene


class Scene(models.Model):
    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    recap = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")  # set on closing

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.thread.title

    def get_absolute_url(self) -> str:
        return self.thread.get_absolute_url()


class SceneCharacter(models.Model):
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="scene_characters")
    character = models.ForeignKey(Character, models.CASCADE, related_name="scene_characters")
    count = models.PositiveSmallIntegerField(default=1)  # copies of a cast member

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("scene", "character", name="once_in_a_scene")]

    def __str__(self) -> str:
        return f"{self.character} × {self.count}" if self.count > 1 else str(self.character)


class SceneTask(models.Model):
    """A scene waits on this player, until they post in it."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="tasks")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tasks")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("player", "scene", name="one_task_a_player")]

    def __str__(self) -> str:
        return str(self.player)


class WaitingClash(models.Model):
    """A clash that waits for consent, or for its target's Reaction."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="clashes")
    actor = models.ForeignKey(Character, models.CASCADE, related_name="+")
    target = models.ForeignKey(Character, models.CASCADE, related_name="+")
    move = models.JSONField()  # its scores, and the modifiers that were picked
    may_be_refused = models.BooleanField()  # False for a narrator's clash

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("scene", "actor", name="one_clash_at_a_time")]

    def __str__(self) -> str:
        return f"{self.actor} challenges {self.target}"

    @classmethod
    def involving(cls, *characters: Character) -> "models.QuerySet[WaitingClash]":
        return cls.objects.filter(models.Q(actor__in=characters) | models.Q(target__in=characters))


class SceneChallenge(models.Model):
    """A challenge that one character has yet to face."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="challenges")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    terms = models.JSONField()  # a Challenge, from the rules
    assisted_by = models.ManyToManyField(Character, related_name="assisting")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("scene", "character", name="one_challenge_at_a_time")
        ]

    def __str__(self) -> str:
        return f"{self.character} faces a challenge"

    @classmethod
    def open_in(cls, **scene: object) -> "models.QuerySet[SceneChallenge]":
        """Without those of characters who have since left the scene or the party."""
        present = SceneCharacter.objects.filter(
            scene=models.OuterRef("scene"), character=models.OuterRef("character")
        )
        in_the_party = Character.objects.party().filter(pk=models.OuterRef("character"))
        rows = cls.objects.filter(models.Exists(present), models.Exists(in_the_party), **scene)
        return rows.select_related("character")
