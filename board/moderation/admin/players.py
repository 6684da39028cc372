from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.contrib import admin
from django.template.loader import render_to_string

from accounts.admin import UserAdmin
from accounts.models import User
from board.models import Punishment
from board.moderation import player_rulings, snapshots
from board.moderation.admin.tools import Tool, ToolAdmin
from board.moderation.snapshots import Root


class Punish(Tool):
    model, slug, label = User, "punish", "Warn, mute, ban or suspend"
    about = "A level penalty is on the nation's own page."
    in_bulk = True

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

    @classmethod
    def applies(cls, row: User) -> bool:
        return row.is_active and not row.is_superuser

    def run(self, **data: Any) -> None:
        punishment = Punishment(player=self.row, kind=data.pop("kind"))
        player_rulings.punish(moderator=self.moderator, punishment=punishment, **data)


class Lift(Tool):
    model, slug, label = Punishment, "lift", "Lift it"
    service, in_bulk = player_rulings.lift_punishment, True

    @classmethod
    def applies(cls, row: Punishment) -> bool:
        return not row.is_over


class Appoint(Tool):
    model, slug, label, for_governor = User, "appoint_officers", "Appoint as officer", True
    default_reason, is_officer = player_rulings.APPOINTED, True

    @classmethod
    def applies(cls, row: User) -> bool:
        return (
            row.is_active
            and row.is_admitted
            and not row.is_superuser
            and row.is_staff != cls.is_officer
        )

    def facts(self) -> dict[str, object]:
        return snapshots.facts([Root.of(self.row, "office")])

    def run(self, **data: Any) -> None:
        player_rulings.set_officer(
            governor=self.moderator, player=self.row, is_officer=self.is_officer, **data
        )


class Dismiss(Appoint):
    slug, label, is_officer = "dismiss_officers", "Dismiss as officer", False


class ResetTwoFactor(Tool):
    model, slug, label, for_governor = User, "two-factor", "Reset two-factor codes", True
    about = "Be sure who is asking: their password alone will then sign them in. They are told."

    @classmethod
    def applies(cls, row: User) -> bool:
        return not row.is_superuser and is_mfa_enabled(row)

    def prepare(self) -> None:
        del self.fields["reason"]

    def facts(self) -> dict[str, object]:
        return {"Two-factor codes": "on" if is_mfa_enabled(self.row) else "off"}

    def run(self, **data: Any) -> None:
        player_rulings.reset_two_factor(governor=self.moderator, player=self.row)


class PlayerToolsAdmin(ToolAdmin, UserAdmin):
    """A base class. `board.signup` registers a subclass that adds the review of new accounts."""

    fields = ["username", "role", "status", "date_joined", "last_login", "record"]

    @admin.display(description="Punishments")
    def record(self, player: User) -> str:
        return render_to_string("admin/_punishments.html", {"player": player})


@admin.register(Punishment)
class PunishmentAdmin(ToolAdmin):
    list_display = ["__str__", "reason", "ends_at", "is_over"]
    list_filter = ["is_over", "kind"]
    list_select_related = ["player"]
    search_fields = ["player__username", "reason"]
