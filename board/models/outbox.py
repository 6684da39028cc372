from datetime import timedelta

from django.db import models

from board.time import now

MOST_TRIES = 12  # the waits double from half a minute, which covers about a day and a half
FIRST_WAIT = timedelta(seconds=30)


class Outgoing(models.Model):
    """An email, a webhook call or a push. It commits with what caused it, and is sent later."""

    class Channel(models.TextChoices):
        EMAIL = "email"
        DISCORD = "discord"
        PUSH = "push"

    channel = models.CharField(max_length=7, choices=Channel)
    payload = models.JSONField()
    notification = models.ForeignKey(
        "board.Notification", models.CASCADE, null=True, related_name="+"
    )
    device = models.ForeignKey("board.Device", models.CASCADE, null=True, related_name="+")
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=now, db_index=True)

    def __str__(self) -> str:
        return f"{self.get_channel_display()} {self.pk}"

    def claim(self, longest_wait: timedelta = timedelta.max) -> bool:
        """Schedules the next try. Returns False if another sender has already claimed this one."""
        unclaimed = Outgoing.objects.filter(pk=self.pk, tries=self.tries, due_at=self.due_at)
        self.due_at = now() + min(FIRST_WAIT * 2**self.tries, longest_wait)
        self.tries += 1
        return bool(unclaimed.update(tries=self.tries, due_at=self.due_at))


class DeletedWebhook(models.Model):
    """A webhook that Discord reports as deleted. Discord bans clients that keep calling one."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.digest
