from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import User
from board.moderation.admin.tools import ToolAdmin, not_their_own
from gank.models import Alteration, Character, Feat
from gank.models.characters import NUMBERS


@admin.register(Character)
class CharacterAdmin(ToolAdmin):
    list_display = ["name", "owner", "status", "ranking"]
    list_filter = ["status"]
    search_fields = ["name", "owner__username"]

    def get_fields(self, request: HttpRequest, obj: Character | None = None) -> list[Any]:
        """A moderator may be a player in the campaign, so its hidden numbers are left out."""
        return ["name", "owner", "status", *(() if obj and obj.has_hidden_numbers else NUMBERS)]


class ApprovalAdmin(ToolAdmin):
    """Lists what lobby characters have asked a moderator to approve."""

    queues_hold_up_players = True
    queue_title: str

    def queues(self, moderator: User) -> dict[str, QuerySet[Any]]:
        asked = self.model.objects.filter(status=self.model.Status.ASKED, character__campaign=None)
        rows = not_their_own(moderator, asked.select_related("character"), "character__owner")
        return {self.queue_title: rows}


@admin.register(Feat)
class FeatAdmin(ApprovalAdmin):
    queue_title = "Feats to approve"
    list_display = ["character", "circumstance", "scores", "kind", "status"]
    list_filter = ["status", "kind"]
    search_fields = ["character__name", "circumstance"]


@admin.register(Alteration)
class AlterationAdmin(ApprovalAdmin):
    queue_title = "Alterations to approve"
    list_display = ["character", "text", "ability", "amount", "status"]
    list_filter = ["status"]
    search_fields = ["character__name", "text"]
