"""What players bring to the moderators, and what the moderators decide."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Concat

from accounts import addresses
from board.models.threads import Post, Thread
from board.time import now


class Ruling(models.Model):
    """A decision by a moderator or a narrator, shown in the public log."""

    class Role(models.TextChoices):
        GOVERNOR = "governor"
        OFFICER = "officer"
        NARRATOR = "narrator"

    class Outcome(models.TextChoices):
        STANDS = "stands", "Upheld on appeal"
        OVERTURNED = "overturned"

    moderator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    role = models.CharField(max_length=10, choices=Role)  # as it was at the time
    summary = models.TextField()
    reason = models.TextField()
    own_fight = models.BooleanField(default=False)
    thread = models.ForeignKey(Thread, models.PROTECT, null=True, related_name="rulings")
    post = models.OneToOneField(Post, models.PROTECT, null=True)
    # For a ruling with no thread: the forum, if any, that its subject is in.
    forum = models.ForeignKey("board.Forum", models.PROTECT, null=True, related_name="+")
    # Whom it concerns, and so who may appeal it.
    parties = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="rulings")
    subject = models.CharField(max_length=60, blank=True)  # see moderation.rulings.subject_of
    reversal = models.JSONField(default=dict)  # what it changed; see moderation.record_changes
    reviews = models.ForeignKey("self", models.PROTECT, null=True, related_name="reviewed_by")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)  # of a review of it
    is_appealed = models.BooleanField(default=False)  # and not yet reviewed
    notes = models.TextField(blank=True)  # what an overturn could not put back
    at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["subject"])]

    def __str__(self) -> str:
        return self.summary

    def get_absolute_url(self) -> str:
        return addresses.url("ruling", self.pk)

    @classmethod
    def by_the_governor(cls, model: str, key: str, aspect: str = "", *, since: str) -> Exists:
        """Whether the governor has ruled on the `model` in a row's `key`, after its `since`."""
        subject = Concat(
            Value(f"{model}:"), OuterRef(key), Value(f":{aspect}"), output_field=models.TextField()
        )
        made = cls.objects.filter(subject=subject, role=cls.Role.GOVERNOR, at__gte=OuterRef(since))
        return Exists(made.exclude(outcome=cls.Outcome.OVERTURNED))

    @property
    def is_final(self) -> bool:
        return self.role == self.Role.GOVERNOR or self.outcome == self.Outcome.STANDS

    @property
    def is_open_to_appeal(self) -> bool:
        return not (self.is_final or self.is_overturned)

    @property
    def is_overturned(self) -> bool:
        return self.outcome == self.Outcome.OVERTURNED


class Case(models.Model):
    """A report is for the moderators, and an appeal for the governor. A dispute is public."""

    class Kind(models.TextChoices):
        REPORT = "report"
        DISPUTE = "dispute"
        APPEAL = "appeal"

    kind = models.CharField(max_length=7, choices=Kind)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="cases")
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="cases")
    # For a report of something other than a post: its kind of page, its key, and whose it is.
    place = models.CharField(max_length=30, blank=True)
    place_id = models.BigIntegerField(null=True)
    # The name when it was reported. Only moderators see it, so exports leave it out.
    place_name = models.TextField(blank=True, serialize=False)
    accused = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    concerns = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="reports_against")
    appealed = models.ForeignKey(Ruling, models.PROTECT, null=True, related_name="appeals")
    text = models.TextField()
    opened_at = models.DateTimeField(default=now)
    is_open = models.BooleanField("open", default=True)

    class Meta:
        ordering = ["-is_open", "pk"]
        verbose_name = "report, dispute or appeal"
        verbose_name_plural = "reports, disputes and appeals"
        indexes = [models.Index(fields=["-is_open", "id"], name="open_cases_first")]
        constraints = [
            models.UniqueConstraint("player", "appealed", name="one_appeal_a_ruling"),
            models.UniqueConstraint(
                "kind",
                "player",
                "post",
                condition=models.Q(is_open=True) | models.Q(kind="dispute"),
                name="one_case_a_post",
            ),
        ]

    def __str__(self) -> str:
        about = f" in “{self.post.thread}”" if self.post else ""
        about = about or (f": {self.about}" if self.place else "")
        return f"{self.get_kind_display()} by {self.player}{about}"

    def reported(self) -> Any:
        """The row that a report is about, unless its owner has since removed it."""
        if not self.place:
            return self.post
        model = next(each for each in apps.get_models() if each._meta.model_name == self.place)
        return model._base_manager.filter(pk=self.place_id).first()

    @property
    def about(self) -> str:
        """For a report of something other than a post."""
        page = self.reported()
        return f"The {page._meta.verbose_name} “{page}”" if page else "Something since removed"

    @classmethod
    def is_open_about_post(cls) -> Exists:
        """A filter for posts with an open case about them, their thread or a ruling on them."""
        ruling_on_it = Concat(
            Value("post:"), OuterRef("pk"), Value(":"), output_field=models.TextField()
        )
        about_it = Q(post=OuterRef("pk")) | Q(place="thread", place_id=OuterRef("thread"))
        return Exists(
            cls.objects.filter(about_it | Q(appealed__subject=ruling_on_it), is_open=True)
        )

    @classmethod
    def open_disputes(cls, thread_id: int) -> models.QuerySet["Case"]:
        disputes = cls.objects.filter(kind=cls.Kind.DISPUTE, is_open=True, post__thread=thread_id)
        return disputes.select_related("player", "post__entry")


class Punishment(models.Model):
    class Kind(models.TextChoices):
        WARNING = "warning"
        MUTE = "mute"
        BAN = "ban", "Ban from fighting"
        LEVELS = "levels", "Level penalty"
        SUSPENSION = "suspension"

    BARRING = (Kind.MUTE, Kind.BAN, Kind.SUSPENSION)  # these also bar the player's email address
    EFFECTS: dict[str, str] = {
        Kind.WARNING: "You have been warned. Nothing else changes.",
        Kind.MUTE: "You are muted. You can make your moves, but only with no text.",
        Kind.BAN: "You cannot start or join a fight. Those that have started go on.",
        Kind.LEVELS: "The levels come back afterwards. Wars that have started are not affected.",
        Kind.SUSPENSION: "You are suspended: you can only read and appeal. Clocks keep running.",
    }

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="punishments")
    kind = models.CharField(max_length=10, choices=Kind)
    game = models.CharField(max_length=20, blank=True)  # if a game has something to give back
    detail = models.CharField(blank=True)
    reason = models.TextField()
    ends_at = models.DateTimeField()
    is_over = models.BooleanField("over", default=False, db_index=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.detail or self.player}"

    @property
    def effect(self) -> str:
        return self.EFFECTS[self.kind]
