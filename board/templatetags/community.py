from django import template

from board.moderation import community

register = template.Library()


@register.inclusion_tag("admin/_community.html")
def how_it_is_going() -> dict[str, object]:
    newcomers = community.newcomers_with_no_opponent()
    return {
        "weeks": community.weeks(),
        "newcomers": newcomers[: community.MOST_NEWCOMERS],
        "newcomer_count": newcomers.count(),
    }
