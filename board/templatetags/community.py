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
    lobbies = Forum.objects.filter(has_members=False).exclude(game="")
    tournaments = Tournament.objects.filter(forum__in=lobbies, status__in=Tournament.OPEN)
    return {
        "tournaments": tournaments.annotate(entrant_count=Count("entrants")).order_by("starts_at"),
        "seasons": Season.objects.filter(last_day__gte=now().date()).order_by("first_day"),
        "lobbies": lobbies.exclude(game__in=site_settings.current().games_off),
    }
