"""What the board keeps for one player alone."""

from django.conf import settings
from django.db import models

from board.models.fights import Seat
from board.models.threads import Thread
from board.time import now


class ReadMarker(models.Model):
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="markers")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="markers")
    last_read = models.PositiveIntegerField(default=0)
    following = models.BooleanField(default=False)
    was_told = models.BooleanField(default=False)  # of a new post, and has not looked since
    persona = models.CharField(max_length=40, blank=True)  # the one last used in this thread
    dismissed = models.BooleanField(default=False)  # its announcement

    class Meta:
        constraints = [models.UniqueConstraint("player", "thread", name="one_marker_a_thread")]

    def __str__(self) -> str:
        return f"{self.player} has read {self.thread} to {self.last_read}"


class Notification(models.Model):
    class Kind(models.TextChoices):
        TURN = "turn", "It is my turn, or I have something to do"
        REMINDER = "reminder", "My time is running out"
        RESULT = "result", "A fight of mine ends"
        NEWS = "news", "Something else happens to my nation or character"
        RULING = "ruling", "A ruling concerns me"
        MENTION = "mention", "Someone mentions or quotes me"
        REPLY = "reply", "A thread that I follow has a new post"

    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications"
    )
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    # Its text ends with prose that was never posted, so only a visit to the inbox marks it as read.
    returns_text = models.BooleanField(default=False, serialize=False)
    path = models.CharField(max_length=100)
    # The notification is deleted if its player loses access to this forum.
    forum = models.ForeignKey("board.Forum", models.CASCADE, null=True, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="notifications")
    post = models.ForeignKey("board.Post", models.CASCADE, null=True, related_name="notifications")
    # The player whose words or request it brings. A recipient who has blocked them gets none.
    sender = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", serialize=False
    )
    at = models.DateTimeField(default=now)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        indexes = [
            models.Index(
                fields=["player", "thread"], condition=models.Q(is_read=False), name="unread"
            ),
            models.Index(fields=["player", "thread", "id"], name="about_a_thread"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def headline(self) -> str:
        return self.text.partition("\n\n")[0]

    @property
    def rest(self) -> str:
        """What follows its first paragraph. It is shown outside the link, so it can be copied."""
        return self.text.partition("\n\n")[2]


class Order(models.Model):
    """A standing order. Only its player sees it."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="order")
    trigger = models.CharField(max_length=60)  # the code of the task that it answers
    summary = models.TextField()
    move = models.JSONField()  # in its game's own terms
    lines = models.JSONField()  # the prose, one line for each turn
    times = models.PositiveSmallIntegerField(default=1)
    played = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.summary
