from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_access import ModeratorsRead
from board.admin_actions import for_each
from gank.models import Alteration, Feat
from gank.services import feats, life


@admin.register(Feat)
class FeatAdmin(ModeratorsRead):
    list_display = ["character", "circumstance", "scores", "kind", "status"]
    list_filter = ["status", "kind"]
    search_fields = ["character__name", "circumstance"]
    actions = ["approve", "refuse"]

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
