import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from functools import cache
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts import addresses
from board import stored_tasks
from board.images import animal_portraits
from board.models import Fight, Picture, Post, Seat
from board.time import now
from gank.models.campaigns import Campaign
from gank.models.catalogue import Ability, CatalogueEntry, MoveKind, When, amount_field
from gank.rules import building
from gank.rules.building import Change

TIME_BETWEEN_RESTS = timedelta(hours=20)
NUMBERS = {
    "mind": "Mind",
    "body": "Body",
    "soul": "Soul",
    "natural_integrity": "Natural Integrity",
    "integrity": "Integrity",
    "natural_skill_points": "Skill Points",
    "skill_points": "Skill Points in hand",
    "ranking": "Ranking Score",
}

GOES_WITH_THE_ACCOUNT = "sex", "orientation", "pronouns", "appearance", "biography", "notes"
INFO = "species", "body_type", "colours", "age", "height", "weight", *GOES_WITH_THE_ACCOUNT


def name_key(name: str) -> str:
    """Normalise a name's letter case, spacing, accents and curly apostrophes."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.casefold()))
    return " ".join(bare.replace("’", "'").split())


@cache
def open_lasting_fights() -> "models.QuerySet[Fight, Any]":
    """A subquery, which saves joining each of a veteran's seats to its fight."""
    fights = Fight.objects.filter(game="gank", status__in=Fight.OPEN, encounter__lasting=True)
    return fights.values("pk")


class CharacterQuerySet(models.QuerySet["Character"]):
    def in_lobby(self) -> Self:
        return self.filter(campaign=None)

    def active(self) -> Self:
        return self.filter(status=Character.Status.ACTIVE)

    def in_play(self) -> Self:
        """Active, approved characters. In a campaign, these are the party and the cast."""
        return self.active().filter(approval=Character.Approval.APPROVED)

    def party(self) -> Self:
        return self.in_play().filter(is_cast=False)


class Character(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"
        DEAD = "dead"
        REMOVED = "removed"  # with a spam account

    class Answer(models.TextChoices):
        ASK = "ask", "Ask me"
        BEST = "best", "Always use the best"
        NEVER = "never", "Never react"

    class Approval(models.TextChoices):
        APPROVED = "approved"
        ASKED = "asked", "Awaits a narrator"
        SENT_BACK = "sent_back", "Sent back"
        AWAY = "away", "Its player has left"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="characters")
    name = models.CharField(max_length=40)
    name_key = models.CharField(max_length=160)
    status = models.CharField(max_length=7, choices=Status, default=Status.ACTIVE)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="characters")
    approval = models.CharField(max_length=9, choices=Approval, default=Approval.APPROVED)
    sent_back_for = models.TextField(blank=True)  # only its owner and the narrators read this
    # Played by any narrator. The next four fields apply only to the cast.
    is_cast = models.BooleanField(default=False)
    is_unseen = models.BooleanField(default=False)  # until it first appears
    is_revealed = models.BooleanField(default=False)  # its numbers, if the campaign hides them
    recurs = models.BooleanField(default=False)  # keeps wounds; otherwise it fights as copies
    moves = models.ManyToManyField(MoveKind, related_name="+")  # besides those its entries give

    species = models.CharField(max_length=40)
    body_type = models.CharField(max_length=40)
    colours = models.CharField(max_length=60, blank=True)
    age = models.CharField(max_length=30, blank=True)
    height = models.CharField(max_length=30, blank=True)
    weight = models.CharField(max_length=30, blank=True)
    sex = models.CharField(max_length=30, blank=True)
    orientation = models.CharField(max_length=30, blank=True)
    pronouns = models.CharField(max_length=30, blank=True)
    appearance = models.TextField(blank=True)
    biography = models.TextField(blank=True)
    notes = models.TextField(blank=True)
    standing_answer = models.CharField(max_length=5, choices=Answer, default=Answer.ASK)

    # Another member of its campaign, who may take its turns in a fight.
    stand_in = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    build = models.JSONField(default=dict)  # what was chosen, so that it can be redone
    build_is_final = models.BooleanField(default=False)
    at_rest = models.BooleanField(default=True)
    rested_at = models.DateTimeField(null=True)
    states = models.JSONField(default=list)  # left over from a lasting encounter

    # The ledger's lines add up to these.
    mind = models.PositiveIntegerField(default=0)
    body = models.PositiveIntegerField(default=0)
    soul = models.PositiveIntegerField(default=0)
    natural_integrity = models.PositiveIntegerField(default=0)
    integrity = models.IntegerField(default=0)
    natural_skill_points = models.PositiveIntegerField(default=0)
    skill_points = models.PositiveIntegerField(default=0)
    ranking = models.PositiveIntegerField("Ranking Score", default=0)
    ranks = models.JSONField(default=dict)  # by the slug of a catalogue entry

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["campaign", "owner"], name="characters_of_a_player"),
            models.Index(  # with `status` first, SQLite would pick it to find a player's own
                fields=["-ranking", "id", "status"], condition=Q(campaign=None), name="ranked"
            ),
        ]
        constraints = [
            models.UniqueConstraint("name_key", condition=Q(campaign=None), name="one_of_a_name"),
            # The cast has its own names, so that a refused name does not reveal an unseen member.
            models.UniqueConstraint("campaign", "is_cast", "name_key", name="one_in_a_campaign"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return addresses.url("gank:sheet", self.pk)

    @classmethod
    def is_playable(cls, path: str) -> Q:
        """A filter for active characters whose player has not left, nor their campaign ended."""
        is_gone = Q((f"{path}approval", cls.Approval.AWAY)) | Q((f"{path}campaign__is_ended", True))
        return Q((f"{path}status", cls.Status.ACTIVE)) & ~is_gone

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE

    @property
    def portrait_code(self) -> int:
        return animal_portraits.code_for(self.species or self.name, self.colours)

    @property
    def has_absolution(self) -> bool:
        return self.integrity <= -self.natural_integrity

    @property
    def fights_as_copies(self) -> bool:
        return self.is_cast and not self.recurs

    @property
    def has_hidden_numbers(self) -> bool:
        is_secret = self.is_cast and not self.is_revealed
        return bool(is_secret and self.campaign and self.campaign.hides_numbers)

    @property
    def judge(self) -> str:
        """Who approves its feats and alterations."""
        return "a narrator" if self.campaign_id else "a moderator"

    def expire_tasks(self) -> None:
        unwritten = self.alterations.filter(encounter__narrator__isnull=False)
        narrators = unwritten.values_list("encounter__narrator", flat=True)
        stored_tasks.expire([self.owner_id, *narrators], self.campaign_id)

    def lasting_seat(self) -> Seat | None:
        """Return its seat in an open lasting encounter, started or not. There is at most one."""
        seats = self.seats.filter(accepted=True, withdrawn=False, fight__in=open_lasting_fights())
        return seats.first()

    def running_seat(self) -> Seat | None:
        """Return its seat in a started lasting encounter, which then holds its current numbers."""
        seat = self.lasting_seat()
        return seat if seat and seat.fight.status == Fight.Status.RUNNING else None

    def add(self, lines: Iterable["LedgerLine | Change"]) -> Self:
        """Apply ledger lines in memory only. `write_to_ledger` also stores them."""
        for line in lines:
            for name, change in line.numbers.items():
                setattr(self, name, getattr(self, name) + change)
            self.ranks = building.ranks_after(self.ranks, [line.ranks])
        return self

    def unwritten_alteration(self) -> "Alteration | None":
        rows = self.alterations.all()  # which the sheet has fetched already
        return next((it for it in rows if it.status != Alteration.Status.DONE), None)


class LedgerLine(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="ledger")
    reason = models.TextField()
    numbers = models.JSONField(default=dict)
    ranks = models.JSONField(default=dict)
    encounter = models.ForeignKey("Encounter", models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=now)
    of_the_build = models.BooleanField(default=False)  # collapsed on the sheet's page

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.reason


class Swag(models.Model):
    """An item that a character carries. Only one with a catalogue entry has effects."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="swag")
    entry = models.ForeignKey(CatalogueEntry, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=60)
    equipped = models.BooleanField(default=False)
    is_starting_pick = models.BooleanField(default=False)
    given_in = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")  # by a narrator

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Proposal(models.Model):
    """An attribute or an item that a player asks a narrator to add for their character."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="proposals")
    terms = models.JSONField()  # the values of a PowerForm

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.terms["name"])


class Feat(models.Model):
    """Something that earns one point, which the owner then places."""

    class Kind(models.TextChoices):
        VICTORY = "victory"
        DEED = "deed"
        TRAINING = "training"

    class Status(models.TextChoices):
        ASKED = "asked", "Awaits a moderator"
        EARNED = "earned"
        PLACED = "placed"
        REFUSED = "refused"

    character = models.ForeignKey(Character, models.CASCADE, related_name="feats")
    kind = models.CharField(max_length=8, choices=Kind)
    status = models.CharField(max_length=7, choices=Status, default=Status.EARNED)
    circumstance = models.CharField()
    scores = models.JSONField()  # those that it used
    placed_in = models.CharField(max_length=4, choices=Ability, blank=True)
    encounter = models.ForeignKey("Encounter", models.PROTECT, null=True, related_name="feats")
    opponents = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    given_in = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")  # by a narrator
    earned_at = models.DateTimeField(default=now)  # in the future while a course lasts
    days_left = models.PositiveSmallIntegerField(default=0)  # of a course, in story time

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("character", "encounter", "kind", name="one_point_an_encounter")
        ]

    def __str__(self) -> str:
        return f"{self.character}: {self.circumstance}"

    @property
    def is_ready(self) -> bool:
        return self.status == self.Status.EARNED and self.earned_at <= now() and not self.days_left


class Alteration(models.Model):
    """A permanent change to a character, caused by Absolution."""

    class Status(models.TextChoices):
        UNWRITTEN = "unwritten"
        ASKED = "asked", "Awaits a moderator"
        DONE = "done"

    character = models.ForeignKey(Character, models.CASCADE, related_name="alterations")
    # None if it was copied into a campaign with its character.
    encounter = models.ForeignKey(
        "Encounter", models.PROTECT, null=True, related_name="alterations"
    )
    status = models.CharField(max_length=9, choices=Status, default=Status.UNWRITTEN)
    text = models.CharField(max_length=300, blank=True)
    ability = models.CharField("score", max_length=4, choices=Ability, blank=True)
    amount = amount_field(default=0)
    when = models.CharField(max_length=9, choices=When, default=When.ALWAYS)
    is_death = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.character}: {self.text or 'not yet written'}"
