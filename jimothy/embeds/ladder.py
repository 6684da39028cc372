"""The top of a region's ladder, for a dispatch."""

from django.conf import settings
from django.urls import reverse

from board.embeds.standings import Row, Table
from jimothy.models import Region

MOST = 20


def of_a_region(region: Region) -> Table:
    nations = region.nations.ladder().only(
        "name", "level", "max_hp", "modifier", "wins", "losses", "region"
    )
    rows = [
        Row(str(place), it.name, (it.level, it.max_hp, f"+{it.modifier}", f"{it.wins}–{it.losses}"))
        for place, it in enumerate(nations[:MOST], start=1)
    ]
    return Table(f"The ladder of {region}", ("Level", "HP", "Mod", "W–L"), rows, are_nations=True)


def dispatch(region: Region) -> str:
    picture = settings.SITE_URL + reverse("jimothy:ladder_png", args=[region.slug])
    return of_a_region(region).bbcode(picture, settings.SITE_URL + region.get_absolute_url())
