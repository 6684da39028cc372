from datetime import date

from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import User
from board import site_cache
from board.embeds.frames import ANY_ORIGIN, PLAIN_TEXT, Preview, revalidated
from board.models import Fight, Season
from board.time import now
from jimothy.embeds.views import find_region
from jimothy.models import Region
from jimothy.news import gather
from jimothy.news.dispatch import as_bbcode
from jimothy.news.gather import WEEK, News

EARLIEST = date(2000, 1, 1)


@require_safe
def week(request: HttpRequest, slug: str) -> HttpResponse:
    region = find_region(slug)
    news = _of_a_week(request, region)
    later = news.last_day + WEEK if news.last_day < now().date() else None
    earlier = news.last_day - WEEK if news.first_day > _first_day() else None
    return _page(request, news, within=region, earlier=earlier, later=later)


@revalidated
def week_as_text(request: HttpRequest, slug: str) -> HttpResponse:
    region = find_region(slug)
    return _text(_of_a_week(request, region))


@require_safe
def season(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return _page(request, _of_a_season(season), within=season)


@revalidated
def season_as_text(request: HttpRequest, pk: int) -> HttpResponse:
    return _text(_of_a_season(get_object_or_404(Season, pk=pk)))


def _of_a_week(request: HttpRequest, region: Region) -> News:
    day = _last_day(request)
    return site_cache.cached(("news", region.pk, day), lambda: gather.of_a_week(region, day))


def _of_a_season(season: Season) -> News:
    return site_cache.cached(("season's news", season.pk), lambda: gather.of_a_season(season))


def _first_day() -> date:
    """Of anything that can be news. A war from an RMB can have ended before the site began."""

    def find() -> date:
        joined = User.objects.aggregate(first=Min("date_joined"))["first"] or now()
        ended = Fight.objects.aggregate(first=Min("ended_at"))["first"] or now()
        return min(joined, ended, now()).date()

    return site_cache.cached("the first day", find)


def _last_day(request: HttpRequest) -> date:
    try:
        day = date.fromisoformat(request.GET.get("until") or str(now().date()))
    except ValueError as error:
        raise Http404 from error
    return max(EARLIEST, min(day, now().date()))


def _page(request: HttpRequest, news: News, **more: object) -> HttpResponse:
    first = str(news.sections[0].lines[0]) if news.sections else ""
    context = {
        "news": news,
        "dispatch": as_bbcode(news),
        "text_address": "/news.txt".join(news.path.rsplit("/news/", 1)),
        "preview": Preview(news.path, news.title, f"{news.days}. {first}"),
        "game": "jimothy",
    }
    return render(request, "jimothy/news/news.html", context | more)


def _text(news: News) -> HttpResponse:
    return HttpResponse(as_bbcode(news), PLAIN_TEXT, headers=ANY_ORIGIN)
