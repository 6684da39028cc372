from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import resolve

from accounts import site_settings
from board.embeds.frames import ANY_ORIGIN, Embed, revalidated
from board.tournaments.views import embeds as tournaments
from gank.characters.views import sheet
from jimothy.embeds import card
from jimothy.embeds import views as embed_views

EMBEDS: dict[str, Callable[..., Embed]] = {
    "jimothy:nation": lambda slug: embed_views.nation_embed(embed_views.find_nation(slug)),
    "jimothy:region": lambda slug: embed_views.region_embed(embed_views.find_region(slug)),
    "gank:sheet": lambda pk: sheet.sheet_embed(sheet.find_character(pk)),
    "tournament": lambda pk: tournaments.embed_of(tournaments.public(pk)),
}


@revalidated
def oembed(request: HttpRequest) -> HttpResponse:
    if request.GET.get("format", "json") != "json":
        return HttpResponse("Only JSON is offered.\n", "text/plain", status=501)
    embed = _embed_at(request.GET.get("url", "").strip(), request.get_host())
    for side in ("width", "height"):
        most = request.GET.get(f"max{side}", "")
        if most.isdecimal() and len(most) < 6 and 0 < int(most) < getattr(embed, side):
            embed = replace(embed, **{side: int(most)})  # type: ignore[arg-type]
    answer = {
        "version": "1.0",
        "type": "rich",
        "provider_name": site_settings.current().name,
        "provider_url": f"{settings.SITE_URL}/",
        "title": embed.title,
        "html": embed.html,
        "width": embed.width,
        "height": embed.height,
    }
    if "card.png" in embed.image and not {"maxwidth", "maxheight"} & set(request.GET):
        answer["thumbnail_url"] = embed.image
        answer |= {"thumbnail_width": card.WIDTH, "thumbnail_height": card.HEIGHT}
    return JsonResponse(answer, headers=ANY_ORIGIN)


def _embed_at(url: str, host: str) -> Embed:
    try:
        address = urlsplit(url)
    except ValueError as error:
        raise Http404 from error
    page = resolve(address.path.rstrip("/").removesuffix("/embed") + "/")
    if address.netloc.lower() not in (host, urlsplit(settings.SITE_URL).netloc):
        raise Http404
    if page.view_name not in EMBEDS:
        raise Http404
    return EMBEDS[page.view_name](**page.kwargs)
