from django.contrib import admin

from accounts.admin_access import ModeratorsRead
from accounts.admin_queues import Queue
from board.models import Fight
from jimothy.models import RmbPost, RmbWar
from jimothy.rmb import officer_queue

UNCONFIRMED = RmbWar.objects.filter(awaits_confirming=True)
QUEUED_POSTS = RmbPost.objects.filter(is_queued=True).select_related("rmb_war")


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
    queues = [
        Queue("Message-board wars to confirm", UNCONFIRMED.filter(war=None)),
        Queue("Provisional results", UNCONFIRMED.exclude(war=None)),
        Queue(
            "Forfeits that wait for you to read the posts",
            RmbWar.objects.filter(awaits_reading=True),
        ),
        Queue(
            "Message-board wars held past their deadline",
            RmbWar.objects.filter(war__status=Fight.Status.RUNNING),
            lambda moderator, running: officer_queue.held(running),
        ),
    ]


@admin.register(RmbPost)
class RmbPostAdmin(RmbAdmin):
    list_display = ["nation", "at", "kind", "rmb_war", "query"]
    list_filter = ["is_queued"]
    list_select_related = ["rmb_war"]
    search_fields = ["nation"]
    queues = [Queue("Message-board posts to look at", QUEUED_POSTS)]
