from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_access import ModeratorsRead
from board.moderation.admin.actions import row_action
from board.moderation.admin.tools import ToolAdmin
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

    approve = row_action("Approve the feat", "Approved", feats.judge, "feat", approve=True)
    refuse = row_action("Refuse the feat", "Refused", feats.judge, "feat", approve=False)


@admin.register(Alteration)
class AlterationAdmin(ModeratorsRead):
    list_display = ["character", "text", "ability", "amount", "status"]
    list_filter = ["status"]
    search_fields = ["character__name", "text"]
    actions = ["approve", "refuse"]

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Alteration]]:
        asked = Alteration.objects.filter(status=Alteration.Status.ASKED)
        return {"Alterations to approve": asked.select_related("character")}

    approve = row_action(
        "Approve the alteration", "Approved", life.judge_alteration, "alteration", approve=True
    )
    refuse = row_action(
        "Send it back to be rewritten",
        "Sent back",
        life.judge_alteration,
        "alteration",
        approve=False,
    )
