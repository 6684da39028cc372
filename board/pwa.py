"""The web app manifest, the service worker and the offline page. None depends on the reader."""

import json
from hashlib import sha256

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts import site_settings
from board import identity

PAPER = "#f6f0e1"


@require_safe
@cache_control(public=True, max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [("192", "192", "any"), ("512", "512", "any"), ("maskable", "512", "maskable")]
    site = site_settings.current()
    app = {
        "id": "/",
        "name": site.name,
        "short_name": site.name,
        "description": site.tagline or "A message board with a referee.",
        "lang": "en",
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": identity.accent(otherwise=PAPER),
        "icons": [
            {
                "src": identity.icon_url(site, name),
                "sizes": f"{side}x{side}",
                "type": "image/png",
                "purpose": purpose,
            }
            for name, side, purpose in icons
        ],
        "shortcuts": [{"name": "Inbox", "url": reverse("inbox")}],
    }
    return JsonResponse(app, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, to cover the whole site. It changes when the files it caches do."""
    page = _offline_page()
    setup = {
        "cache": f"offline-{sha256(page.encode()).hexdigest()[:10]}",
        "offline": reverse("offline"),
        "assets": [static("site.css"), static("offline.js")],
        "admin": reverse("admin:index"),
        "subscription": reverse("subscription"),
        "icon": identity.icon_url(site_settings.current(), "192"),
        "badge": static("icons/badge.png"),
    }
    script = f"const SETUP = {json.dumps(setup)};\nimportScripts('{static('worker.js')}');\n"
    return HttpResponse(script, "text/javascript")


@require_safe
@cache_control(no_cache=True)
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_offline_page())


def _offline_page() -> str:
    """Rendered with no request, so that the cached page holds no player's data."""
    return render_to_string("offline.html", identity.for_a_template())
