from django.contrib import admin
from django.db.models import QuerySet

from accounts.models import User
from board.moderation.admin.tools import ToolAdmin, not_their_own
from gank.models import Alteration, Character, Feat
from gank.models.characters import NUMBERS


@admin.register(Character)
class CharacterAdmin(ToolAdmin):
    list_display = ["name", "owner", "status", "ranking"]
    fields = ["name", "owner", "status", *NUMBERS]
    list_filter = ["status"]
    search_fields = ["name", "owner__username"]


@admin.register(Feat)
class FeatAdmin(ToolAdmin):
    queues_hold_up_players = True
    list_display = ["character", "circumstance", "scores", "kind", "status"]
    list_filter = ["status", "kind"]
    search_fields = ["character__name", "circumstance"]

    def queues(self, moderator: User) -> dict[str, QuerySet[Feat]]:
        asked = Feat.objects.filter(status=Feat.Status.ASKED, character__campaign=None)
        return {
            "Feats to approve": not_their_own(
                moderator, asked.select_related("character"), "character__owner"
            )
        }


@admin.register(Alteration)
class AlterationAdmin(ToolAdmin):
    queues_hold_up_players = True
    list_display = ["character", "text", "ability", "amount", "status"]
    list_filter = ["status"]
    search_fields = ["character__name", "text"]

    def queues(self, moderator: User) -> dict[str, QuerySet[Alteration]]:
        asked = Alteration.objects.filter(status=Alteration.Status.ASKED, character__campaign=None)
        return {
            "Alterations to approve": not_their_own(
                moderator, asked.select_related("character"), "character__owner"
            )
        }
