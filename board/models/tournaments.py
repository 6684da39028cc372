from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.conf import settings
from django.db import models

from accounts import addresses
from board.models.fights import Fight
from board.models.threads import Forum


class Tournament(models.Model):
    class Kind(models.TextChoices):
        LEAGUE = "league", "League"
        KNOCKOUT = "knockout", "Knockout"

    class Status(models.TextChoices):
        ENTERING = "proposed", "Open for entries"
        RUNNING = "running", "Under way"
        OVER = "over", "Over"
        CALLED_OFF = "called_off", "Called off"

    OPEN = (Status.ENTERING, Status.RUNNING)

    name = models.CharField()
    description = models.TextField(blank=True)
    prize = models.CharField(blank=True)
    forum = models.ForeignKey(Forum, models.PROTECT, related_name="tournaments")  # of its fights
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    starts_at = models.DateTimeField()
    days_a_fight = models.PositiveSmallIntegerField(default=7)
    turn_hours = models.PositiveSmallIntegerField(default=24)
    counts = models.BooleanField(default=False)  # its fights change sheets
    has_two_legs = models.BooleanField(default=False)
    division_size = models.PositiveSmallIntegerField(null=True)
    # Who may enter. The ranks are levels or Ranking Scores.
    lowest_rank = models.PositiveIntegerField(null=True)
    highest_rank = models.PositiveIntegerField(null=True)
    invited = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")  # none: anyone

    status = models.CharField(max_length=10, choices=Status, default=Status.ENTERING)
    round = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, db_index=True)  # when the scheduler next looks at it

    class Meta:
        ordering = ["-starts_at", "-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return addresses.url("tournament", self.pk)

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def campaign_id(self) -> int | None:
        return self.forum_id if self.forum.has_members else None


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="entrants")
    sheet_id = models.BigIntegerField()  # of its game's own model
    seed = models.PositiveSmallIntegerField(default=0)  # from 1, once it has started
    division = models.PositiveSmallIntegerField(default=1)
    is_out = models.BooleanField(default=False)  # withdrawn, or unable to play on

    sheet: Any = None  # the nation or character, set when a tournament is loaded

    class Meta:
        ordering = ["seed", "pk"]
        constraints = [models.UniqueConstraint("tournament", "player", name="one_entry_a_player")]

    def __str__(self) -> str:
        return self.sheet.name if self.sheet else "A departed entrant"


class Tie(models.Model):
    """Two entrants' meeting in one round. They are named by their seeds."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="ties")
    round = models.PositiveSmallIntegerField()
    division = models.PositiveSmallIntegerField()
    first = models.PositiveSmallIntegerField()
    second = models.PositiveSmallIntegerField(null=True)  # none for a bye
    went_through = models.PositiveSmallIntegerField(null=True)  # into a round that has been drawn
    is_upset = models.BooleanField(default=False)  # a later ruling changed the winner

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("tournament", "round", "first", name="drawn_once")]

    def __str__(self) -> str:
        return f"{self.tournament}, round {self.round}"


class Leg(models.Model):
    """One fight of a tie. Its result is read from that fight, so it follows any ruling."""

    class Award(models.TextChoices):
        WALKOVER = "walkover", "Walkover"
        ON_TIME = "time", "Stopped on time"

    tie = models.ForeignKey(Tie, models.CASCADE, related_name="legs")
    number = models.PositiveSmallIntegerField()
    fight = models.OneToOneField(Fight, models.PROTECT, null=True, related_name="+")
    ends_at = models.DateTimeField(null=True)  # from when it is due to be fought
    is_closed = models.BooleanField(default=False)
    # For one that was not fought to its end.
    award = models.CharField(max_length=8, choices=Award, blank=True)
    awarded_to = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.tie}, leg {self.number}"

    @property
    def pair(self) -> tuple[int, int]:
        return self.pair_of(self.tie.first, self.tie.second, self.number)

    @staticmethod
    def pair_of(first: int, second: int | None, number: int) -> tuple[int, int]:
        """Sides 1 and 2 of a leg's fight. A second leg gives the first turn to the other."""
        return (first, second or 0) if number == 1 else (second or 0, first)


class Season(models.Model):
    """A span of days, in UTC, with standings of its own in each game."""

    name = models.CharField(max_length=60)
    first_day = models.DateField()
    last_day = models.DateField()
    due_at = models.DateTimeField(null=True, db_index=True)  # when its honours are next worked out

    class Meta:
        ordering = ["-first_day"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return addresses.url("season", self.pk)

    @property
    def starts_at(self) -> datetime:
        return datetime.combine(self.first_day, time(), UTC)

    @property
    def ends_at(self) -> datetime:
        return datetime.combine(self.last_day + timedelta(days=1), time(), UTC)


class Honour(models.Model):
    """For winning a tournament's division, or a season."""

    game = models.CharField(max_length=20)
    sheet_id = models.BigIntegerField()
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="honours")
    season = models.ForeignKey(Season, models.CASCADE, null=True, related_name="honours")
    division = models.PositiveSmallIntegerField(null=True)  # none if there was only one

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["game", "sheet_id"])]

    def __str__(self) -> str:
        division = f", division {self.division}" if self.division else ""
        return f"Winner of {self.tournament or self.season}{division}"

    def get_absolute_url(self) -> str:
        won = self.tournament or self.season
        return won.get_absolute_url() if won else ""
