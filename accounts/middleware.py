from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]
SAME_FOR_EVERYONE = (
    "/embed/",
    ".css",
    ".ico",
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


def reader_of(request: HttpRequest) -> object:
    """The user, or None for a shared file, where reading the session would add Vary: Cookie."""
    return None if request.path.endswith(SAME_FOR_EVERYONE) else request.user


def time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(reader_of(request), "time_zone", "") or settings.TIME_ZONE):
            return get_response(request)

    return middleware
