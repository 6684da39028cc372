"""Pages for other sites to frame. Every other page refuses to be framed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from csp.decorators import csp_replace
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response
from django.utils.html import format_html
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import conditional_page, require_safe

from board import identity

View = Callable[..., HttpResponse]
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
PLAIN_TEXT = "text/plain; charset=utf-8"


@dataclass(frozen=True)
class Preview:
    """The Open Graph data from which chat apps build a link preview."""

    path: str
    title: str
    description: str
    image: str = ""

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{self.path}"


@dataclass(frozen=True, kw_only=True)
class Embed(Preview):
    """A page that other sites can show in an iframe, or ask for by oEmbed."""

    height: int
    width: int = 400

    @property
    def html(self) -> str:
        return format_html(
            '<iframe src="{}embed/" title="{}" width="{}" height="{}" loading="lazy" '
            'style="border:0;max-width:100%"></iframe>',
            *(self.url, self.title, self.width, self.height),
        )


def revalidated(view: View) -> View:
    """Lets any cache store the response, but makes it revalidate on every use."""
    return require_safe(cache_control(public=True, no_cache=True)(conditional_page(view)))


def framed(view: View) -> View:
    anywhere: Any = csp_replace({"frame-ancestors": None})
    # Outermost, so that a 304 gets them too: a cache adopts its headers.
    return cast(View, xframe_options_exempt(anywhere(revalidated(view))))


def frame(template: str, embed: Embed, context: dict[str, Any]) -> HttpResponse:
    return HttpResponse(frame_html(template, embed, context), headers=ANY_ORIGIN)


def frame_html(template: str, embed: Embed, context: dict[str, Any]) -> str:
    """Rendered with no request, so it can neither differ by reader nor set a cookie."""
    page = {"part": template, "embed": embed, **identity.for_a_template(), **context}
    return render_to_string("embeds/frame.html", page)


def picture(request: HttpRequest, fingerprint: str, png: Callable[[], bytes]) -> HttpResponse:
    """A PNG response. `png` is not called if the client's ETag matches."""
    etag = f'"{fingerprint}"'
    response = get_conditional_response(request, etag) or HttpResponse(png(), "image/png")
    for name, value in (ANY_ORIGIN | {"ETag": etag}).items():
        response[name] = value
    return response
