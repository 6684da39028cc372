from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from accounts import addresses
from accounts.models import User
from board import stored_tasks
from board.models import Picture, Prose, Punishment
from board.referee import signed
from board.time import now
from jimothy.rules import state
from jimothy.rules.stat_block import LOWEST_MAX_HP, StatBlock

NEW = StatBlock()
PRACTICE_SLUG = "(practice)"  # no real nation can have it


class Region(Prose):
    class Embassy(models.TextChoices):
        NONE = "none", "No embassy"
        REQUESTED = "requested", "Embassy requested"
        OPEN = "open", "Embassy open"
        REFUSED = "refused", "Embassy refused"
        CLOSED = "closed", "Embassy closed"

    slug = models.SlugField("NationStates ID", max_length=40, unique=True)
    name = models.CharField(max_length=40)
    is_home = models.BooleanField("home region", default=False)
    embassy = models.CharField(max_length=10, choices=Embassy, default=Embassy.NONE)
    embassy_request = models.CharField("request", blank=True)
    lore = models.TextField("welcome", blank=True)
    lore_html = models.TextField(blank=True)
    prose_fields = ("lore", "lore_html")

    class Meta:
        ordering = ["-is_home", "slug"]
        constraints = [
            models.UniqueConstraint("is_home", condition=Q(is_home=True), name="one_home_region")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return addresses.url("jimothy:region", self.slug)

    @classmethod
    def home(cls) -> "Region | None":
        """None until the site is founded."""
        return cls.objects.filter(is_home=True).first()

    @classmethod
    def shown(cls) -> models.QuerySet["Region"]:
        """All but those that only a spam account has named."""
        nations = Nation.with_practice.filter(region=OuterRef("pk"))
        is_real = Q(is_home=True) | Q(embassy=cls.Embassy.OPEN) | ~Exists(nations)
        return cls.objects.filter(is_real | Exists(nations.filter(is_removed=False)))

    @property
    def relation(self) -> str:
        return "Home region" if self.is_home else self.get_embassy_display()


class RealNations(models.Manager["Nation"]):
    """All but the practice opponent, and those of spam accounts."""

    def get_queryset(self) -> models.QuerySet["Nation"]:
        return super().get_queryset().filter(is_removed=False).exclude(slug=PRACTICE_SLUG)

    def unclaimed(self) -> models.QuerySet["Nation"]:
        """Those from a roster whose players have not come yet."""
        return self.filter(claim_token__gt="")  # which can use the index

    def ladder(self) -> models.QuerySet["Nation"]:
        return self.order_by("-level", "-wins", "slug")


class Nation(Prose):
    slug = models.SlugField("NationStates ID", max_length=40, unique=True)
    name = models.CharField(max_length=40)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="nations")
    region = models.ForeignKey(Region, models.PROTECT, related_name="nations")
    region_confirmed = models.BooleanField(default=False)
    region_doubted = models.BooleanField(default=False)  # an officer did not find it there
    admitted = models.BooleanField(default=False, help_text="May play wherever it is.")
    defense_forces = models.DecimalField(max_digits=10, decimal_places=2, null=True)
    advanced = models.BooleanField("advanced combat", default=False)
    joined_association = models.BooleanField(default=False)
    suspended_until = models.DateTimeField("membership suspended until", null=True)

    full_name = models.CharField(blank=True)
    lore = models.TextField(blank=True)
    lore_html = models.TextField(blank=True)
    prose_fields = ("lore", "lore_html")
    uploaded_flag = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    claim_token = models.CharField(max_length=30, blank=True, db_index=True)  # from a roster
    is_from_roster = models.BooleanField(default=False)  # so a wrong claimant cannot remove it
    earlier_wins = models.PositiveIntegerField(default=0)  # from a roster too
    earlier_losses = models.PositiveIntegerField(default=0)
    is_removed = models.BooleanField(default=False)  # with a spam account
    came_for = models.TextField(blank=True)  # a URL to send its player once it may fight

    # From NationStates.
    verified = models.BooleanField(default=False)
    dbid = models.CharField(max_length=20, blank=True)
    fetched_at = models.DateTimeField(null=True)  # of the Defense Forces
    flag_url = models.CharField(max_length=300, blank=True)
    fetched_flag = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")

    # These are derived from the ledger and the finished wars, and stored for the ladder.
    level = models.PositiveIntegerField(default=NEW.level)
    max_hp = models.PositiveIntegerField("maximum HP", default=NEW.max_hp)
    modifier = models.PositiveIntegerField("damage modifier", default=NEW.modifier)
    wins = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    # The change of level that the owner may still move between HP and the modifier.
    open_choice = models.ForeignKey("LevelChange", models.SET_NULL, null=True, related_name="+")
    chose_modifier = models.BooleanField(default=False)
    has_chosen = models.BooleanField(default=False)  # the owner has answered, so no task is shown

    objects = RealNations()
    with_practice = models.Manager["Nation"]()

    class Meta:
        ordering = ["slug"]
        indexes = [
            models.Index(fields=["region", "-level", "-wins", "slug"]),
            models.Index(fields=["-level", "-wins", "slug"]),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(max_hp=15 + 5 * F("level") - 5 * F("modifier") / 2)
                & Q(max_hp__gte=LOWEST_MAX_HP),
                name="stat_block_adds_up",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return addresses.url("jimothy:nation", self.slug)

    @property
    def picture_id(self) -> int | None:
        return self.fetched_flag_id or self.uploaded_flag_id

    @property
    def stat_block(self) -> StatBlock:
        return StatBlock(self.level, self.max_hp, self.modifier)

    def may_be_written_by(self, player: User) -> bool:
        return self.owner_id == player.pk

    def expire_tasks(self) -> None:
        stored_tasks.expire([self.owner_id])

    def frozen(self, side: int) -> state.Nation:
        """The nation as the immutable value that `jimothy.rules` uses."""
        return state.Nation(
            name=self.name, side=side, advanced=self.advanced, **vars(self.stat_block)
        )

    @property
    def is_suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > now()

    @property
    def in_association(self) -> bool:
        return self.joined_association and not self.is_suspended


class FormerName(models.Model):
    """Lets embeds on other sites keep working after their nation is renamed."""

    slug = models.SlugField(max_length=40, primary_key=True)
    nation = models.ForeignKey(Nation, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.slug


class LevelChange(models.Model):
    """A line of a nation's ledger. The lines add up to its stat block."""

    nation = models.ForeignKey(Nation, models.CASCADE, related_name="ledger")
    war = models.ForeignKey("War", models.PROTECT, null=True, related_name="level_changes")
    levels = models.IntegerField()
    hp = models.IntegerField()
    modifier = models.IntegerField()
    level_after = models.PositiveIntegerField()
    reason = models.TextField()
    at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.nation}: {self.reason}"

    @property
    def changes(self) -> list[str]:
        levels = "level" if abs(self.levels) == 1 else "levels"
        amounts = {levels: self.levels, "HP": self.hp, "modifier": self.modifier}
        return [f"{signed(by)} {what}" for what, by in amounts.items() if by]


class LevelPenalty(Punishment):
    nation = models.ForeignKey(Nation, models.PROTECT, related_name="penalties")
    levels = models.PositiveIntegerField()
    # The penalty's other effects, which are reversed exactly when it ends.
    modifier = models.PositiveIntegerField(default=0)
    ended_advanced = models.BooleanField(default=False)
