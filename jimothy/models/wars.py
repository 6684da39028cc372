from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import cast

from django.db import models

from board import sql
from board.models import Fight, Seat
from board.time import now
from jimothy.models.house_rules import HouseRulesVersion
from jimothy.models.nations import Nation
from jimothy.rules import state as rules
from jimothy.rules.record import STATE, Record

FOR_THE_COMPOSER = """
    SELECT id, slug, name, verified, defense_forces, fetched_at FROM jimothy_nation WHERE id IN ({})
"""


class War(Fight):
    declared_at = models.DateTimeField(default=now)
    first_to_strike = models.BooleanField(default=False)
    is_friendly = models.BooleanField(default=False)  # it changes no stat block
    compulsory = models.BooleanField(default=False)
    seen_at = models.DateTimeField(null=True)  # by the defender of a compulsory war
    seen_proof = models.CharField(blank=True)
    stakes = models.TextField(blank=True)
    house_rules = models.ForeignKey(HouseRulesVersion, models.PROTECT, null=True)  # once started

    codec = STATE

    @cached_property
    def belligerents(self) -> list["Belligerent"]:
        """The declarer first."""
        return self._seats_among(WITH_NATIONS)

    def load_seats_without_nations(self) -> None:
        self.belligerents = self._seats_among(WITH_ORDERS)
        for seat in self.belligerents:
            seat.lacks_nation = True

    def load_nations(self, seats: Iterable["Belligerent"]) -> None:
        """For seats that lack theirs. It is SQL because each of a player's pages runs it."""
        if lacking := [seat for seat in seats if seat.lacks_nation]:
            query = FOR_THE_COMPOSER.format(sql.blanks(len(lacking)))
            found = Nation.with_practice.raw(query, [seat.nation_id for seat in lacking])
            by_id = {nation.pk: nation for nation in found}
            for seat in lacking:
                seat.nation, seat.lacks_nation = by_id[seat.nation_id], False

    def _seats_among(self, rows: models.QuerySet["Belligerent"]) -> list["Belligerent"]:
        return sorted(rows.filter(fight=self.pk), key=attrgetter("pk"))

    @cached_property
    def rules_version(self) -> HouseRulesVersion:
        return self.house_rules or HouseRulesVersion.in_force()

    @property
    def all_accepted(self) -> bool:
        return all(each.accepted for each in self.belligerents)

    @property
    def stakes_agreed(self) -> bool:
        return bool(self.stakes) and all(each.agrees_stakes for each in self.belligerents)

    @property
    def debtors(self) -> list["Belligerent"]:
        return [each for each in self.belligerents if each.debt == Belligerent.Debt.OWED]

    @property
    def is_provisional(self) -> bool:
        """Whether the war was won on an RMB and its result has yet to be confirmed."""
        if not self.is_mirrored or self.status == Fight.Status.CALLED_OFF:
            return False
        return bool(self.position().winners) and not any(each.result for each in self.belligerents)

    def belligerent(self, name: str) -> "Belligerent":
        return next(each for each in self.belligerents if each.name == name)

    def opening_now(self, striker: str = "", started_at: datetime | None = None) -> Record:
        """The opening if the war started now. `striker` leads only in a "first to strike" war."""
        first = striker if striker and self.first_to_strike else self.belligerents[0].name
        nations = rules.turn_order([each.frozen for each in self.belligerents], first)
        return Record(
            house_rules=self.rules_version.figures,
            practice=self.is_friendly,
            started_at=started_at,
            nations=nations,
            moves=(),
        )

    def position(self, striker: str = "") -> rules.WarState:
        if not self.state:
            return self.opening_now(striker).opening
        return cast(rules.WarState, self.read_state())


class Belligerent(Seat):
    class Debt(models.TextChoices):
        OWED = "owed"
        HONOURED = "honoured"

    class Awaits(models.TextChoices):
        """Who must answer next about a debt. Blank means both."""

        DEBTOR = "debtor"
        WINNER = "winner"

    nation = models.ForeignKey(Nation, models.PROTECT, related_name="seats")
    agrees_stakes = models.BooleanField(default=False)
    plays_here = models.BooleanField(default=False)  # its last attack in a mirrored war was here
    debt = models.CharField("stakes", max_length=8, choices=Debt, blank=True)
    debt_awaits = models.CharField(max_length=6, choices=Awaits, blank=True)

    lacks_nation = False

    class Meta:
        verbose_name = verbose_name_plural = "stakes"  # all that the admin shows of it
        indexes = [models.Index(fields=["nation", "seat_ptr"])]  # for a nation's latest wars

    @staticmethod
    def describing(nation: Nation) -> dict[str, object]:
        return {
            "nation": nation,
            "player_id": nation.owner_id,
            "name": nation.name,
            "sheet_url": nation.get_absolute_url(),
            "picture_id": nation.picture_id,
        }

    @property
    def frozen(self) -> rules.Nation:
        return replace(self.nation.frozen(self.side), name=self.name)


WITH_ORDERS = Belligerent.objects.select_related("order").order_by()  # slow to build
WITH_NATIONS = WITH_ORDERS.select_related("nation")
