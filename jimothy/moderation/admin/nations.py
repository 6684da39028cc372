from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm, model_to_dict
from django.http import HttpRequest

from accounts.admin_access import GovernorEdits
from accounts.admin_queues import Queue, not_their_own
from accounts.models import User, signed_in
from board.forms.fields import LineField
from board.models import Ruling
from board.moderation.admin.tools import ToolAdmin
from jimothy.laboratory import adopt_rules
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region, StatBlockImport
from jimothy.regions import eligibility
from jimothy.regions import services as regions

UNCONFIRMED = Nation.objects.filter(
    eligibility.IN_A_WELCOME_REGION,
    region_confirmed=False,
    region_doubted=False,
    admitted=False,
    owner__is_staff=False,
)
IMPORTS_ASKED_FOR = StatBlockImport.objects.filter(
    status=StatBlockImport.Status.ASKED, nation__is_removed=False
)
DEBTORS = Belligerent.objects.filter(debt=Belligerent.Debt.OWED)


@admin.register(Region)
class RegionAdmin(ToolAdmin):
    queues_hold_up_players = True
    list_display = ["name", "relation", "embassy_request"]
    list_filter = ["embassy"]
    search_fields = ["name"]
    queues = [
        Queue(
            "Regions asking to play here",
            Region.shown().filter(embassy=Region.Embassy.REQUESTED),
            not_their_own("nations__owner"),
        )
    ]


def _unless_open_to_all(moderator: User, nations: QuerySet[Nation]) -> QuerySet[Nation]:
    return nations.none() if HouseRulesVersion.in_force().open_to_all else nations


@admin.register(Nation)
class NationAdmin(ToolAdmin):
    queues_hold_up_players = True
    list_display = ["name", "owner", "region", "region_confirmed", "admitted", "level"]
    list_filter = ["region_confirmed", "admitted"]
    list_select_related = ["owner", "region"]
    search_fields = ["name", "owner__username", "region__name"]
    queues = [Queue("Nations to confirm in their region", UNCONFIRMED, _unless_open_to_all)]


def _imports_for(moderator: User, asked: QuerySet[StatBlockImport]) -> QuerySet[StatBlockImport]:
    """One that the governor has reopened is the governor's."""
    if not moderator.is_governor:
        asked = asked.exclude(
            Ruling.by_the_governor("nation", "nation", "import", since="asked_at")
        )
    return not_their_own("nation__owner")(moderator, asked)


@admin.register(StatBlockImport)
class ImportAdmin(ToolAdmin):
    queues_hold_up_players = True
    columns = ("level", "max_hp", "modifier", "association", "advanced", "status")
    list_display = ("nation", *columns)
    fields = ("nation", "source", *columns)
    list_filter = ["status"]
    list_select_related = ["nation"]
    search_fields = ["nation__name"]
    queues = [Queue("Stat-block imports", IMPORTS_ASKED_FOR.select_related("nation"), _imports_for)]


@admin.register(Belligerent)
class StakesAdmin(ToolAdmin):
    list_display = ["name", "fight", "terms", "debt"]
    list_filter = ["debt"]
    search_fields = ["name"]
    queues = [Queue("Unpaid stakes", DEBTORS, not_their_own("fight__seats__player"))]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Belligerent]:
        debts = super().get_queryset(request).exclude(debt="")
        return debts.select_related("fight__war", "fight__thread")

    def terms(self, debtor: Belligerent) -> str:
        return debtor.fight.war.stakes


class HouseRulesForm(ModelForm[HouseRulesVersion]):
    note = LineField(max_length=HouseRulesVersion.NOTE_LENGTH, help_text="The public reason.")


@admin.register(HouseRulesVersion)
class HouseRulesAdmin(GovernorEdits):
    list_display = ["__str__", "note", "open_to_all", "made_at"]
    fields = tuple(
        each.name
        for each in HouseRulesVersion._meta.fields
        if each.editable and not each.primary_key
    )
    search_fields = ["note"]
    form = HouseRulesForm

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # a change is a new version

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return model_to_dict(HouseRulesVersion.in_force(), exclude=["id", "note"])

    def save_model(
        self, request: HttpRequest, obj: HouseRulesVersion, form: ModelForm[Any], change: bool
    ) -> None:
        if adopt_rules.why_no_change(obj):  # then there is nothing to rule on
            regions.change_house_rules(governor=signed_in(request), version=obj)
        else:
            adopt_rules.change(governor=signed_in(request), version=obj, reason=obj.note)
