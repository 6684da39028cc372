from django.contrib import admin
from django.db.models import QuerySet

from accounts.admin_access import ModeratorsRead
from accounts.models import User
from jimothy.models import RmbPost, RmbWar
from jimothy.rmb import officer_queue


class RmbAdmin(ModeratorsRead):
    """Queue entries link to the site's own pages, which players use too."""

    queues_hold_up_players = True

    def address_in_queue(self, row: RmbWar | RmbPost) -> str:
        return row.get_absolute_url()


@admin.register(RmbWar)
class RmbWarAdmin(RmbAdmin):
    list_display = ["__str__", "rmb", "pasted_by", "proposed_at", "awaits_confirming"]
    list_filter = ["awaits_confirming"]
    list_select_related = ["rmb__region", "pasted_by"]
    search_fields = ["nations"]

    def queues(self, moderator: User) -> dict[str, QuerySet[RmbWar]]:
        waiting = RmbWar.objects.filter(awaits_confirming=True)
        unread = RmbWar.objects.filter(awaits_reading=True)
        return {
            "Message-board wars to confirm": waiting.filter(war=None),
            "Provisional results": waiting.exclude(war=None),
            "Forfeits that wait for you to read the posts": unread,
            "Message-board wars held past their deadline": officer_queue.held(),
        }


@admin.register(RmbPost)
class RmbPostAdmin(RmbAdmin):
    list_display = ["nation", "at", "kind", "rmb_war", "query"]
    list_filter = ["is_queued"]
    list_select_related = ["rmb_war"]
    search_fields = ["nation"]

    def queues(self, moderator: User) -> dict[str, QuerySet[RmbPost]]:
        queued = RmbPost.objects.filter(is_queued=True).select_related("rmb_war")
        return {"Message-board posts to look at": queued}
