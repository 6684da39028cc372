from django.contrib import admin

from board.moderation.admin.tools import ToolAdmin
from gank.models import Campaign, Handout


@admin.register(Campaign)
class CampaignAdmin(ToolAdmin):
    list_display = ["name", "members_only", "is_ended"]
    fields = ["name", "members_only", "is_ended", "call", "pitch"]
    list_filter = ["members_only", "is_ended"]
    search_fields = ["name", "call"]


@admin.register(Handout)
class HandoutAdmin(ToolAdmin):
    list_display = ["title", "campaign", "author"]
    fields = ["title", "campaign", "author", "text"]
    search_fields = ["title"]
