from django import template
from django.db.models import Count
from django.utils.timezone import get_current_timezone_name

from accounts import site_settings
from board import site_cache
from board.models import Forum, Season, Tournament
from board.moderation import statistics
from board.time import now

register = template.Library()


@register.inclusion_tag("admin/_community.html")
def community_statistics() -> dict[str, object]:
    def count() -> dict[str, object]:
        newcomers = statistics.newcomers_with_no_opponent()
        return {
            "weeks": statistics.weeks(),
            "newcomers": list(newcomers[: statistics.MOST_NEWCOMERS]),
            "newcomer_count": newcomers.count(),
        }

    return dict(site_cache.cached(("community", get_current_timezone_name()), count))


@register.inclusion_tag("admin/_events.html")
def events() -> dict[str, object]:
    """The site's own tournaments and seasons that have not ended. Narrators run a campaign's."""

    def find() -> tuple[list[Forum], list[Tournament], list[Season]]:
        lobbies = list(Forum.objects.filter(has_members=False).exclude(game=""))
        tournaments = Tournament.objects.filter(forum__in=lobbies, status__in=Tournament.OPEN)
        counted = tournaments.annotate(entrant_count=Count("entrants")).order_by("starts_at")
        seasons = Season.objects.filter(last_day__gte=now().date()).order_by("first_day")
        return lobbies, list(counted), list(seasons)

    lobbies, tournaments, seasons = site_cache.cached("events for moderators", find)
    return {
        "tournaments": tournaments,
        "seasons": seasons,
        "lobbies": [it for it in lobbies if it.game not in site_settings.current().games_off],
    }
