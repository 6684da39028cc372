from django.contrib import admin

from board.models import Tournament
from board.moderation.admin.redaction import RemoveWords
from board.moderation.admin.tools import ToolAdmin


@admin.register(Tournament)
class TournamentAdmin(ToolAdmin):
    list_display = ["name", "forum", "organiser", "kind", "status", "starts_at"]
    list_filter = ["status"]
    list_select_related = ["forum", "organiser"]
    search_fields = ["name"]


class FromTournament(RemoveWords):
    model, slug = Tournament, "words"
