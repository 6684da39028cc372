from typing import Any

from django import template

from board import site_cache
from board.fights import games
from board.models import Honour, Season, Tournament
from board.tournaments import seasons

MOST_HONOURS, MOST_OPEN, TOP_OF_THE_SEASON = 12, 10, 5

register = template.Library()


@register.inclusion_tag("board/tournaments/_honours.html")
def honours(game: str, sheet: Any) -> dict[str, object]:
    """A campaign's are won only by its own sheets, so whoever reads the sheet may read them."""
    rows = Honour.objects.filter(game=game, sheet_id=sheet.pk)
    return {"honours": rows.prefetch_related("tournament", "season")[:MOST_HONOURS]}


@register.inclusion_tag("board/tournaments/_events.html")
def events_in_the_lobby(game: str) -> dict[str, object]:
    def find() -> tuple[list[Tournament], Season | None]:
        rows = Tournament.objects.filter(
            forum__game=game, forum__has_members=False, status__in=Tournament.OPEN
        )
        return list(rows[:MOST_OPEN]), seasons.current()

    tournaments, season = site_cache.cached(("events", game), find)
    return {
        "tournaments": tournaments,
        "season": season,
        "standings": season and seasons.for_showing(season, game)[:TOP_OF_THE_SEASON],
        "avatar": games.get(game).avatar,
    }
