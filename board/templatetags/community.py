from django import template

from board.moderation import statistics

register = template.Library()


@register.inclusion_tag("admin/_community.html")
def community_statistics() -> dict[str, object]:
    newcomers = statistics.newcomers_with_no_opponent()
    return {
        "weeks": statistics.weeks(),
        "newcomers": newcomers[: statistics.MOST_NEWCOMERS],
        "newcomer_count": newcomers.count(),
    }
