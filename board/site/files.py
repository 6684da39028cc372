"""The files that follow from the site's settings. None depends on the reader."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts import site_settings
from accounts.site_settings import SiteSettings
from board import colours
from board.embeds.frames import PLAIN_TEXT
from board.identity import ICONS
from board.site import icons

HOUR, MONTH = 3600, 30 * 24 * 3600


@require_safe
def icon(request: HttpRequest, name: str) -> HttpResponse:
    if name not in ICONS:
        raise Http404
    return _file(request, "image/png", lambda site: icons.png(site, name))


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return _file(request, "image/x-icon", icons.favicon)


@require_safe
def theme(request: HttpRequest) -> HttpResponse:
    """A file of its own, since the content security policy allows no inline style."""

    def rules(site: SiteSettings) -> str:
        if not site.accent:
            return ""
        rule = ":root, .jimothy, .gank {{ --accent: {}; }}".format
        light, dark = rule(colours.on_light(site.accent)), rule(colours.on_dark(site.accent))
        return f"{light}\n@media screen and (prefers-color-scheme: dark) {{ {dark} }}\n"

    return _file(request, "text/css", rules)


@require_safe
@cache_control(public=True, max_age=HOUR)
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(render_to_string("robots.txt"), PLAIN_TEXT)


def _file(
    request: HttpRequest, kind: str, make: Callable[[SiteSettings], bytes | str]
) -> HttpResponse:
    """An address with the current version always gives the same file, so it is kept for long."""
    site = site_settings.stored()
    response = HttpResponse(make(site), kind)
    is_current = request.GET.get("v") == site.version
    patch_cache_control(response, public=True, max_age=MONTH if is_current else HOUR)
    return response
