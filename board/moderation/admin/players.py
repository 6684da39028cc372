from typing import Any

from django import forms
from django.contrib import admin

from accounts.admin import UserAdmin
from accounts.models import User
from board.models import Punishment
from board.moderation import on_players
from board.moderation.admin.tools import Tool, ToolAdmin


class Punish(Tool):
    model, slug, label = User, "punish", "Warn, mute, ban or suspend"
    about = "A level penalty is on the nation's own page."

    kind = forms.ChoiceField(
        label="Punishment",
        widget=forms.RadioSelect,
        choices=[
            (kind, f"{kind.label}. “{Punishment.EFFECTS[kind]}”")
            for kind in Punishment.Kind
            if kind != Punishment.Kind.LEVELS
        ],
    )
    days = forms.IntegerField(label="Ends in how many days", min_value=1, max_value=3650, initial=7)

    def run(self, **data: Any) -> None:
        punishment = Punishment(player=self.row, kind=data.pop("kind"))
        on_players.punish(moderator=self.moderator, punishment=punishment, **data)


class Lift(Tool):
    model, slug, label = Punishment, "lift", "Lift it"
    service = on_players.lift_punishment

    @classmethod
    def applies(cls, row: Punishment) -> bool:
        return not row.is_over


@admin.register(User)
class PlayerAdmin(ToolAdmin, UserAdmin):
    set_officer = staticmethod(on_players.set_officer)


@admin.register(Punishment)
class PunishmentAdmin(ToolAdmin):
    list_display = ["__str__", "reason", "ends_at", "is_over"]
    list_filter = ["is_over", "kind"]
    list_select_related = ["player"]
    search_fields = ["player__username", "reason"]
