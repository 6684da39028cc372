from dataclasses import replace
from functools import cached_property
from typing import cast

from django.conf import settings
from django.db import models

from accounts.models import User
from board.models import Fight, Post, Seat
from gank.models.campaigns import TURN_HOURS, Campaign
from gank.models.characters import Character
from gank.rules.fight import Fight as Position
from gank.rules.record import FIGHT


class Encounter(Fight):
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    narrator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="encounters")
    # The posts in a scene that opened it, and that gave its result.
    opened_by = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")
    told_in = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")
    lasting = models.BooleanField(default=False)
    open_to_all = models.BooleanField(default=False)
    free_pairing = models.BooleanField(default=False)
    # By sides, or else by Priority. If unset, a narrated fight of more than two goes by sides.
    by_sides = models.BooleanField(null=True)
    turn_hours = models.PositiveSmallIntegerField(null=True, default=TURN_HOURS)

    codec = FIGHT

    @cached_property
    def combatants(self) -> list["Combatant"]:
        """The fighters in order of joining, followed by those who are only invited."""
        seats = Combatant.objects.filter(fight=self.pk, withdrawn=False)
        order = models.F("joined").asc(nulls_last=True), "pk"
        return list(seats.select_related("character", "order").order_by(*order))

    @property
    def joined(self) -> list["Combatant"]:
        return [each for each in self.combatants if each.accepted]

    @property
    def position(self) -> Position:
        position = cast(Position, self.read_state())
        return replace(position, hidden=self.hidden_names) if self.campaign_id else position

    @property
    def hidden_names(self) -> tuple[str, ...]:
        """The fighters whose numbers only narrators see."""
        if not self.campaign_id:
            return ()
        return tuple(each.name for each in self.combatants if each.is_hidden)

    def combatant(self, name: str) -> "Combatant":
        return next(each for each in self.combatants if each.name == name)

    def is_narrated_by(self, player: User) -> bool:
        if self.narrator_id != player.pk:
            return False
        return self.campaign_id is None or self.thread.forum.is_narrated_by(player)


class Combatant(Seat):
    """A character, or else one of the narrator's creatures."""

    character = models.ForeignKey(Character, models.PROTECT, null=True, related_name="seats")
    creature = models.JSONField(null=True)
    joined = models.PositiveIntegerField(null=True)  # the entry count when it accepted
    withdrawn = models.BooleanField(default=False)
    is_hidden = models.BooleanField(default=False)  # its numbers are, from players
    keeps_passing = models.BooleanField(default=False)  # while it is Exhausted
    stunt = models.JSONField(null=True)  # one that waits for an answer; see encounters/stunts.py

    class Meta:
        indexes = [models.Index(fields=["character", "seat_ptr"])]  # for a sheet's latest fights

    @property
    def is_the_narrators(self) -> bool:
        return self.character is None or self.character.is_cast
