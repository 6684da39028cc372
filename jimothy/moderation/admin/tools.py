"""Moderators' tools for nations and wars."""

from typing import Any

from django import forms

from accounts.models import player_called
from board.forms.fields import LineField
from board.models import Fight, Thread
from board.moderation.admin.fights import FightTool
from board.moderation.admin.redaction import RemoveWords
from board.moderation.admin.tools import Tool
from board.referee import Refusal
from jimothy.importing import services as importing
from jimothy.models import Belligerent, Nation, Region, War
from jimothy.moderation import rulings
from jimothy.nations.fields import DefenseForcesField, NationsField
from jimothy.rules.stat_block import HIGHEST_LEVEL, with_level
from jimothy.wars import proposing


class CorrectLevel(Tool):
    model = Nation
    slug, label, about = "level", "Correct the level", "Maximum HP follows from these two."
    level = forms.IntegerField(min_value=0, max_value=HIGHEST_LEVEL)
    modifier = forms.IntegerField(label="Damage modifier", min_value=0, max_value=10_000)

    def prepare(self) -> None:
        self.initial = {"level": self.row.level, "modifier": self.row.modifier}

    def run(self, **data: Any) -> None:
        block = with_level(data.pop("level"), None, data.pop("modifier"))
        rulings.correct_level(moderator=self.moderator, nation=self.row, block=block, **data)


class Penalise(Tool):
    model = Nation
    slug, label, service = "penalty", "Level penalty", rulings.penalise
    about = "The levels come back when it ends. Wars that have started are not affected."
    levels = forms.IntegerField(min_value=1, max_value=100, initial=1)
    days = forms.IntegerField(
        label="Ends in how many days", min_value=1, max_value=3650, initial=30
    )


class Transfer(Tool):
    model = Nation
    slug, label, about = "transfer", "Transfer to another player", "Its wars go with it."
    to = LineField(label="The player's name", max_length=150)

    def run(self, **data: Any) -> None:
        to = player_called(data["to"])
        if to is None or not to.is_active:
            raise Refusal(f"No player is called {data['to']}.")
        rulings.transfer(moderator=self.moderator, nation=self.row, to=to, reason=data["reason"])


class ClearDispatch(Tool):
    model = Nation
    slug, label, service = "clear", "Remove its flag and lore", rulings.clear_dispatch

    @classmethod
    def applies(cls, row: Nation) -> bool:
        return bool(row.picture_id or row.lore_html or row.full_name)


class OpenWar(Tool):
    model, slug, label, is_list_tool = Nation, "war", "Open a war already under way", True
    about = "For a war begun before its nations moved in. The clock starts at once."

    first = NationsField(label="One nation")
    first_hp = forms.IntegerField(label="Its HP now", min_value=1, max_value=100_000)
    first_charge = forms.IntegerField(
        label="Its attacks towards a special", min_value=0, max_value=20, initial=0
    )
    second = NationsField(label="The other")
    second_hp = forms.IntegerField(label="Its HP now", min_value=1, max_value=100_000)
    second_charge = forms.IntegerField(
        label="Its attacks towards a special", min_value=0, max_value=20, initial=0
    )
    turn = forms.ChoiceField(
        label="To attack", choices={"first": "The first", "second": "The other"}
    )

    def run(self, **data: Any) -> str:
        if len(data["first"] + data["second"]) != 2:
            raise Refusal("Name one nation on each side.")
        nations = {which: data[which][0] for which in ("first", "second")}
        post = importing.open_war_under_way(
            moderator=self.moderator,
            sides=[(nations["first"], 1), (nations["second"], 2)],
            hp={nation: data[f"{which}_hp"] for which, nation in nations.items()},
            charge={nation: data[f"{which}_charge"] for which, nation in nations.items()},
            turn=nations[data["turn"]],
            reason=data["reason"],
        )
        return post.get_absolute_url()


class RecordSeen(FightTool):
    slug, label = "seen", "Record proof that the declaration was seen"
    service = rulings.record_seen
    about = "Give the proof as the reason. The forfeit clock starts now."

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return any(map(proposing.is_unseen, War.objects.filter(pk=row.pk)))


class ExtendWithLimit(FightTool):
    slug, label = "limit", "Give time, but cap Defense Forces"
    service = rulings.extend_with_limit
    hours = forms.IntegerField(min_value=1, max_value=720, initial=24)
    about = "So that the wait cannot be used to build up. An attack in the old time is not capped."
    limit = DefenseForcesField(help_text="The most that a late attack may count.")

    @classmethod
    def applies(cls, row: Thread) -> bool:
        wars = War.objects.filter(pk=row.pk, status=Fight.Status.RUNNING, deadline__isnull=False)
        return wars.exists()

    def prepare(self) -> None:
        war = War.objects.get(pk=self.row.pk)
        self.initial["limit"] = war.belligerent(war.position().turn or "").nation.defense_forces


class MarkHonoured(Tool):
    model, slug, label = Belligerent, "honoured", "Mark the stakes honoured"

    @classmethod
    def applies(cls, row: Belligerent) -> bool:
        return row.debt == Belligerent.Debt.OWED

    def run(self, **data: Any) -> None:
        rulings.mark_honoured(moderator=self.moderator, debtor=self.row, **data)


class FromNation(RemoveWords):
    model, slug = Nation, "words"


class FromRegion(RemoveWords):
    model, slug = Region, "words"
