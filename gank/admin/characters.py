from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_access import ModeratorsRead
from board.admin.actions import for_each
from board.admin.tools import ToolAdmin
from gank.admin import tools  # noqa: F401 (defining a tool registers it)
from gank.models import Alteration, Character, Feat
from gank.models.characters import NUMBERS
from gank.services import feats, life


@admin.register(Character)
class CharacterAdmin(ToolAdmin):
    list_display = ["name", "owner", "status", "ranking"]
    fields = ["name", "owner", "status", *NUMBERS]
    list_filter = ["status"]
    search_fields = ["name", "owner__username"]


@admin.register(Feat)
class FeatAdmin(ModeratorsRead):
    list_display = ["character", "circumstance", "scores", "kind", "status"]
    list_filter = ["status", "kind"]
    search_fields = ["character__name", "circumstance"]
    actions = ["approve", "refuse"]

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Feat]]:
        asked = Feat.objects.filter(status=Feat.Status.ASKED)
        return {"Feats to approve": asked.select_related("character")}

    @admin.action(description="Approve the feat", permissions=["view"])
    def approve(self, request: HttpRequest, chosen: QuerySet[Feat]) -> None:
        for_each(self, request, chosen, "Approved", feats.judge, "feat", approve=True)

    @admin.action(description="Refuse the feat", permissions=["view"])
    def refuse(self, request: HttpRequest, chosen: QuerySet[Feat]) -> None:
        for_each(self, request, chosen, "Refused", feats.judge, "feat", approve=False)


@admin.register(Alteration)
class AlterationAdmin(ModeratorsRead):
    list_display = ["character", "text", "ability", "amount", "status"]
    list_filter = ["status"]
    search_fields = ["character__name", "text"]
    actions = ["approve", "refuse"]

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Alteration]]:
        asked = Alteration.objects.filter(status=Alteration.Status.ASKED)
        return {"Alterations to approve": asked.select_related("character")}

    @admin.action(description="Approve the alteration", permissions=["view"])
    def approve(self, request: HttpRequest, chosen: QuerySet[Alteration]) -> None:
        for_each(
            self, request, chosen, "Approved", life.judge_alteration, "alteration", approve=True
        )

    @admin.action(description="Send it back to be rewritten", permissions=["view"])
    def refuse(self, request: HttpRequest, chosen: QuerySet[Alteration]) -> None:
        for_each(
            self, request, chosen, "Sent back", life.judge_alteration, "alteration", approve=False
        )
