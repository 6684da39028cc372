from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from accounts import site_settings
from board.embeds.frames import ANY_ORIGIN, PLAIN_TEXT, Embed, frame, framed, picture, revalidated
from jimothy.embeds import card, ladder, stat_block
from jimothy.models import FormerName, Nation, Region

FRAMED_LADDER = 25


def find_nation(slug: str) -> Nation:
    """Finds a nation by its current name, or else by a former one."""
    nations, slug = Nation.objects.select_related("region"), slug.lower()
    renamed = nations.filter(pk__in=FormerName.objects.filter(slug=slug).values("nation"))
    return nations.filter(slug=slug).first() or get_object_or_404(renamed)


def _nation_called(slug: str) -> Nation:
    return get_object_or_404(Nation.objects.select_related("region"), slug=slug.lower())


def find_region(slug: str) -> Region:
    return get_object_or_404(Region.shown(), slug=slug.lower())


def nation_embed(nation: Nation) -> Embed:
    return Embed(
        path=nation.get_absolute_url(),
        title=f"Stat block of {nation}",
        description=f"{nation} is {nation.stat_block}.",
        height=440,
        # Chat apps cache an image by its URL, so the URL changes with the card.
        image=f"{stat_block.address('card', nation)}?v={card.fingerprint(nation)[:8]}",
    )


def region_embed(region: Region) -> Embed:
    description = f"The nations of {region} by level, on {site_settings.current().name}."
    return Embed(region.get_absolute_url(), f"The ladder of {region}", description, height=480)


@framed
def nation_frame(request: HttpRequest, slug: str) -> HttpResponse:
    nation = _nation_called(slug)
    return frame("jimothy/nations/_stat_block.html", nation_embed(nation), {"nation": nation})


@framed
def region_frame(request: HttpRequest, slug: str) -> HttpResponse:
    region = find_region(slug)
    context = {"region": region, "ladder": region.nations.ladder()[:FRAMED_LADDER]}
    return frame("jimothy/embeds/_framed_ladder.html", region_embed(region), context)


@revalidated
def card_png(request: HttpRequest, slug: str) -> HttpResponse:
    nation = _nation_called(slug)
    return picture(request, card.fingerprint(nation), lambda: card.png(nation))


@revalidated
def ladder_png(request: HttpRequest, slug: str) -> HttpResponse:
    table = ladder.of_a_region(region := find_region(slug))
    return picture(request, table.fingerprint, lambda: table.png(f"ladder:{region.pk}"))


@revalidated
def ladder_bbcode(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(ladder.dispatch(find_region(slug)), PLAIN_TEXT, headers=ANY_ORIGIN)


@revalidated
def bbcode(request: HttpRequest, slug: str) -> HttpResponse:
    text = stat_block.dispatch(_nation_called(slug))
    return HttpResponse(text, PLAIN_TEXT, headers=ANY_ORIGIN)


@revalidated
def data(request: HttpRequest, slug: str) -> HttpResponse:
    return JsonResponse(stat_block.facts(_nation_called(slug)), headers=ANY_ORIGIN)
