from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from accounts.admin_queues import Queue, not_their_own
from board.moderation.admin.tools import ToolAdmin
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


def _to_approve(title: str, model: type[Feat | Alteration]) -> Queue:
    """What lobby characters have asked a moderator to approve."""
    asked = model.objects.filter(status=model.Status.ASKED, character__campaign=None)
    return Queue(title, asked.select_related("character"), not_their_own("character__owner"))


@admin.register(Feat)
class FeatAdmin(ToolAdmin):
    queues = [_to_approve("Feats to approve", Feat)]
    queues_hold_up_players = True
    list_display = ["character", "circumstance", "scores", "kind", "status"]
    list_filter = ["status", "kind"]
    search_fields = ["character__name", "circumstance"]


@admin.register(Alteration)
class AlterationAdmin(ToolAdmin):
    queues = [_to_approve("Alterations to approve", Alteration)]
    queues_hold_up_players = True
    list_display = ["character", "text", "ability", "amount", "status"]
    list_filter = ["status"]
    search_fields = ["character__name", "text"]
