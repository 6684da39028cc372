from django.contrib import admin

from accounts.admin_access import GovernorEdits
from board.models import Forum


@admin.register(Forum)
class ForumAdmin(GovernorEdits):
    list_display = ["name", "description", "position"]
    fields = ["name", "slug", "description", "position"]
    search_fields = ["name"]

    def get_readonly_fields(self, request: object, obj: Forum | None = None) -> list[str]:
        return ["slug"] if obj else []  # links depend on it
