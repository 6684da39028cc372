from dataclasses import asdict
from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts import addresses
from board.models import Post
from board.referee import listed
from board.time import now
from jimothy.models.nations import Region
from jimothy.models.wars import War
from jimothy.rules import state as rules
from jimothy.rules.readings import Kind, LineUp, Reading, Said

NATIONSTATES = "https://www.nationstates.net"


class Rmb(models.Model):
    """A region's RMB on NationStates, and how far the site has read it."""

    region = models.OneToOneField(Region, models.CASCADE, related_name="rmb")
    is_followed = models.BooleanField(default=False)
    due_at = models.DateTimeField(default=now)  # when to fetch the next page
    newest_id = models.BigIntegerField(null=True)
    # A rescan fetches the relevant posts again to find edits, and continues to the newest post.
    rescan_began = models.DateTimeField(null=True)
    rescan_from = models.BigIntegerField(null=True)
    read_until = models.DateTimeField(null=True)  # when the last whole rescan began
    trouble = models.CharField(blank=True)  # why the last page could not be read

    def __str__(self) -> str:
        return f"The message board of {self.region}"

    @property
    def link(self) -> str:
        return f"{NATIONSTATES}/region={self.region.slug}/page=display_region_rmb"


class RmbWar(models.Model):
    """A war found on an RMB or in a paste. Once confirmed, it is mirrored into `war`."""

    rmb = models.ForeignKey(Rmb, models.PROTECT, null=True)  # none if it was pasted
    pasted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    nations = models.JSONField()  # see `line_up`
    proposed_at = models.DateTimeField(default=now, db_index=True)
    read_until = models.DateTimeField(null=True)  # the time of a paste's last post
    war = models.OneToOneField(War, models.PROTECT, null=True, related_name="rmb_war")
    awaits_confirming = models.BooleanField(default=True)  # the war, and later its result
    awaits_copy = models.BooleanField(default=False)  # an attack made here is not yet on the RMB
    awaits_reading = models.BooleanField(default=False)  # an officer must read before a forfeit
    counts_at_once = models.BooleanField(default=False)  # the result needs no second confirmation

    class Meta:
        ordering = ["pk"]
        verbose_name = "war on a message board"
        verbose_name_plural = "wars on message boards"

    def __str__(self) -> str:
        return " v. ".join(map(listed, self.sides))

    def get_absolute_url(self) -> str:
        return addresses.url("jimothy:rmb_war", self.pk)

    @cached_property
    def line_up(self) -> LineUp:
        return {each["id"]: rules.Nation(**each["nation"]) for each in self.nations}

    def set_line_up(self, line_up: LineUp) -> None:
        self.nations = [{"id": each, "nation": asdict(it)} for each, it in line_up.items()]
        self.line_up = line_up

    @property
    def sides(self) -> list[list[str]]:
        return [[it.name for it in side] for side in rules.by_side(self.line_up.values())]

    @property
    def names(self) -> dict[str, str]:
        return {each: nation.name for each, nation in self.line_up.items()}


class Confirmation(models.Model):
    """A request that a player confirm an RMB war or its result, and whether they have."""

    rmb_war = models.ForeignKey(RmbWar, models.CASCADE, related_name="confirmations")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    is_given = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("player", "rmb_war", name="one_word_a_player")]

    def __str__(self) -> str:
        return f"{self.player} on {self.rmb_war}"


class RmbPost(models.Model):
    """A post on an RMB. One that belongs to no war is kept for 14 days in case one is found."""

    rmb = models.ForeignKey(Rmb, models.PROTECT, null=True, related_name="posts")
    number = models.BigIntegerField(null=True)  # its id on NationStates
    nation = models.CharField(max_length=40)  # an ID
    at = models.DateTimeField()
    edited_at = models.DateTimeField(null=True)
    text = models.TextField(blank=True)
    is_taken_down = models.BooleanField(default=False)
    fingerprint = models.CharField(max_length=32, db_index=True)  # a hash of its nation and text
    kind = models.CharField(max_length=10)
    figures = models.JSONField()  # the other fields of its `Reading`
    is_settled = models.BooleanField(default=False)  # a person has said what it is

    rmb_war = models.ForeignKey(RmbWar, models.CASCADE, null=True, related_name="posts")
    is_judged = models.BooleanField(default=False)
    turn = models.OneToOneField(Post, models.PROTECT, null=True, related_name="+")  # if played
    mistake = models.TextField(blank=True)
    query = models.TextField(blank=True)  # what the officers should look at
    is_queued = models.BooleanField(default=False)
    forces_are_due = models.BooleanField(default=False)  # its damage has yet to be checked

    class Meta:
        ordering = ["at", "pk"]
        verbose_name = "post on a message board"
        verbose_name_plural = "posts on message boards"
        constraints = [models.UniqueConstraint("rmb", "number", name="one_copy_of_a_post")]
        indexes = [
            models.Index(fields=["number"]),
            models.Index(fields=["rmb", "nation", "at"]),
            models.Index(fields=["at"], condition=Q(is_queued=True), name="queued_posts"),
            models.Index(fields=["at"], condition=Q(forces_are_due=True), name="forces_due"),
        ]

    def __str__(self) -> str:
        return f"{self.poster}: {self.query or self.kind}"

    def get_absolute_url(self) -> str:
        return addresses.url("jimothy:rmb_post", self.pk)

    @property
    def poster(self) -> str:
        names = self.rmb_war.names if self.rmb_war else {}
        return names.get(self.nation) or self.nation.replace("_", " ").title()

    @property
    def link(self) -> str:
        """The post's URL on NationStates. Empty for a pasted post, whose ID is not verified."""
        if self.rmb is None:
            return ""
        return f"{self.rmb.link}?postid={self.number}#p{self.number}"

    @property
    def reading(self) -> Reading:
        return Reading(Kind(self.kind), **self.figures)

    def set_reading(self, reading: Reading) -> None:
        self.figures = asdict(reading)
        self.kind = self.figures.pop("kind").value

    @property
    def said(self) -> Said:
        is_pasted = self.rmb_id is None
        return Said(
            self.pk, self.nation, self.at, self.text, self.reading, self.is_settled, is_pasted
        )
