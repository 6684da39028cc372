from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.forms import ModelForm, model_to_dict
from django.http import HttpRequest

from accounts.admin_access import GovernorEdits, ModeratorsRead
from accounts.models import signed_in
from board.moderation.admin.actions import row_action
from board.moderation.admin.tools import ToolAdmin
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region, StatBlockImport
from jimothy.services import moving_in, regions


def _answering(label: str, answer: Region.Embassy) -> Any:
    return row_action(label, answer.label, regions.answer_embassy, "region", answer=answer)


@admin.register(Region)
class RegionAdmin(ModeratorsRead):
    list_display = ["name", "relation", "embassy_request"]
    list_filter = ["embassy"]
    search_fields = ["name"]
    actions = ["grant", "refuse", "close"]

    def action_applies(self, action: str, row: Region) -> bool:
        embassy = Region.Embassy
        answers = {"grant": embassy.OPEN, "refuse": embassy.REFUSED, "close": embassy.CLOSED}
        return regions.may_answer(row, answers[action])

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Region]]:
        return {"Embassy requests": Region.objects.filter(embassy=Region.Embassy.REQUESTED)}

    grant = _answering("Grant an embassy", Region.Embassy.OPEN)
    refuse = _answering("Refuse the embassy", Region.Embassy.REFUSED)
    close = _answering("Close the embassy", Region.Embassy.CLOSED)


@admin.register(Nation)
class NationAdmin(ToolAdmin):
    list_display = ["name", "owner", "region", "region_confirmed", "admitted", "level"]
    list_filter = ["region_confirmed", "admitted"]
    list_select_related = ["owner", "region"]
    search_fields = ["name", "owner__username", "region__name"]
    actions = ["confirm", "admit", "revoke"]

    def action_applies(self, action: str, row: Nation) -> bool:
        done = {"confirm": row.region_confirmed, "admit": row.admitted, "revoke": not row.admitted}
        return not done[action]

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Nation]]:
        if HouseRulesVersion.in_force().open_to_all:
            return {}
        waiting = Nation.objects.filter(
            region_confirmed=False, admitted=False, owner__is_staff=False
        )
        welcome = Q(region__is_home=True) | Q(region__embassy=Region.Embassy.OPEN)
        return {"Nations to confirm in their region": waiting.filter(welcome)}

    confirm = row_action(
        "Confirm that it is in its region", "Region confirmed", regions.confirm_region, "nation"
    )
    admit = row_action(
        "Admit it, whatever its region", "Admitted", regions.admit, "nation", admitted=True
    )
    revoke = row_action(
        "End its admission", "Admission ended", regions.admit, "nation", admitted=False
    )


@admin.register(StatBlockImport)
class ImportAdmin(ModeratorsRead):
    list_display = ["nation", "level", "max_hp", "modifier", "association", "advanced", "status"]
    fields = [
        *("nation", "source", "level", "max_hp", "modifier", "association", "advanced", "status")
    ]
    list_filter = ["status"]
    list_select_related = ["nation"]
    search_fields = ["nation__name"]
    actions = ["approve", "refuse"]

    def action_applies(self, action: str, row: StatBlockImport) -> bool:
        return row.status == StatBlockImport.Status.ASKED

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[StatBlockImport]]:
        asked = StatBlockImport.objects.filter(status=StatBlockImport.Status.ASKED)
        return {"Stat-block imports": asked.select_related("nation")}

    approve = row_action(
        "Approve the import", "Approved", moving_in.judge_import, "asked", approve=True
    )
    refuse = row_action(
        "Refuse the import", "Refused", moving_in.judge_import, "asked", approve=False
    )


@admin.register(Belligerent)
class StakesAdmin(ToolAdmin):
    list_display = ["name", "match", "terms", "debt"]
    list_filter = ["debt"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Belligerent]:
        debts = super().get_queryset(request).exclude(debt="")
        return debts.select_related("match__war", "match__thread")

    def terms(self, debtor: Belligerent) -> str:
        return debtor.match.war.stakes

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Belligerent]]:
        return {"Unpaid stakes": Belligerent.objects.filter(debt=Belligerent.Debt.OWED)}


@admin.register(HouseRulesVersion)
class HouseRulesAdmin(GovernorEdits):
    list_display = ["__str__", "note", "open_to_all", "made_at"]
    fields = tuple(each.name for each in HouseRulesVersion._meta.fields[1:] if each.editable)
    search_fields = ["note"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # a change is a new version

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return model_to_dict(HouseRulesVersion.in_force(), exclude=["id", "note"])

    def save_model(
        self, request: HttpRequest, obj: HouseRulesVersion, form: ModelForm[Any], change: bool
    ) -> None:
        regions.change_house_rules(governor=signed_in(request), version=obj)
