from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]
SAME_FOR_EVERYONE = (
    "/embed/",
    ".png",
    ".svg",
    ".webp",
    ".txt",
    ".json",
    ".atom",
    "/oembed",
    "/healthz",
    "/manifest.webmanifest",
    "/service-worker.js",
)


def time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Looking at the session would make these vary by cookie.
        player = None if request.path.endswith(SAME_FOR_EVERYONE) else request.user
        with timezone.override(getattr(player, "time_zone", "") or settings.TIME_ZONE):
            return get_response(request)

    return middleware
