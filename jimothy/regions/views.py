"""A region's page: its welcome, its news and its ladder."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import User, moderators, signed_in
from board import access, site_cache
from board.forms.fields import ProseField
from board.forms.pages import form_page, posted
from board.models import Fight
from board.time import now
from jimothy.embeds import ladder as embed_ladder
from jimothy.embeds.views import region_embed
from jimothy.models import Belligerent, Region
from jimothy.nations.views.lookups import unknown
from jimothy.regions import services

LADDER_PAGE = 50
ON_THE_LADDER = (
    *("region", "name", "slug", "uploaded_flag", "fetched_flag"),
    *("level", "max_hp", "modifier", "wins", "losses"),
)
LATEST_SEATS, MOST_RESULTS, MOST_ACTIVE = 40, 5, 12
LATELY = timedelta(days=14)


@require_safe
def region(request: HttpRequest, slug: str) -> HttpResponse:
    region = Region.shown().select_related("rmb").filter(slug=slug.lower()).first()
    if region is None:
        return unknown(request, "region", slug)
    ladder = region.nations.ladder().only(*ON_THE_LADDER)
    player = request.user if isinstance(request.user, User) else None
    context = {
        "region": region,
        "page": Paginator(ladder, LADDER_PAGE).get_page(request.GET.get("page")),
        "moderators": moderators() if region.is_home else [],
        "has_a_nation": bool(player and player.nations.exists()),
        "embed": region_embed(region),
        "rmb": getattr(region, "rmb", None),
        "dispatch": embed_ladder.dispatch(region),
    }
    news = site_cache.cached(("lately in", region.pk), lambda: _news(region))
    return render(request, "jimothy/regions/region.html", context | news)


def _news(region: Region) -> dict[str, Any]:
    """Reads only the region's newest wars, so that the cost does not grow with its age."""
    seats = Belligerent.objects.filter(nation__region=region, accepted=True, fight__practice=False)
    newest = access.readable(None, seats).order_by("-pk").values("pk")[:LATEST_SEATS]
    latest = Belligerent.objects.filter(pk__in=newest).select_related("nation", "fight__thread")
    latest = latest.defer("fight__opening", "fight__state").order_by("-fight__thread__last_post_at")
    since = now() - LATELY
    results = dict.fromkeys(s.fight for s in latest if s.fight.status == Fight.Status.OVER)
    active = dict.fromkeys(s.nation for s in latest if s.fight.thread.last_post_at > since)
    return {"results": list(results)[:MOST_RESULTS], "active": list(active)[:MOST_ACTIVE]}


class WelcomeForm(forms.Form):
    text = ProseField(label="The welcome", required=False)


@login_required
def welcome(request: HttpRequest, slug: str) -> HttpResponse:
    region, moderator = get_object_or_404(Region, slug=slug), signed_in(request)
    if not moderator.is_moderator:
        raise PermissionDenied("An officer or the governor writes a region's welcome.")
    return form_page(
        request,
        WelcomeForm(posted(request), initial={"text": region.lore}),
        lambda data: services.write_welcome(moderator=moderator, region=region, **data),
        then=region,
        title=f"Welcome to {region}",
        button="Save",
        game="jimothy",
    )
