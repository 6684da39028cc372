"""Records that a compulsory declaration was seen, when a page shows its banner."""

from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler
from accounts.models import signed_in
from board.fights import log
from board.inbox.tasks import PlayerTasks
from board.locks import unless_busy
from jimothy.models import War
from jimothy.wars import proposing
from jimothy.wars.progress import ACKNOWLEDGE

BANNER = b'<section class="banner jimothy"'


def record_seen_declarations(get_response: Handler) -> Handler:
    """Seeing the banner starts the forfeit clock, so the page is rendered again with it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _is_page_view(request) and BANNER in getattr(response, "content", b""):
            tasks = PlayerTasks(signed_in(request)).in_fights
            declared = [task.fight_id for task in tasks if task.code == ACKNOWLEDGE]
            if unseen := War.objects.filter(pk__in=declared, seen_at=None):
                for each in unseen:
                    with unless_busy(), log.changing(War, each.pk) as war:
                        proposing.mark_seen(war, "The banner was on a page that its owner opened.")
                return get_response(request)
        return response

    return middleware


def _is_page_view(request: HttpRequest) -> bool:
    """False for background requests: htmx refreshes, images, frames and prefetches."""
    headers = request.headers
    return (
        request.method == "GET"
        and request.resolver_match is not None  # or its 404 page may yet become a redirect
        and not headers.get("Accept", "").startswith("image/")  # the only sign over plain HTTP
        and (
            headers.get("Sec-Fetch-Dest", "document") == "document"
            or _is_from_service_worker(request)
        )
        and not any(name in headers for name in ("HX-Request", "Sec-Purpose", "Purpose"))
    )


def _is_from_service_worker(request: HttpRequest) -> bool:
    """A page fetched by the service worker has an "empty" destination, but asks for HTML."""
    is_unlabelled = request.headers.get("Sec-Fetch-Dest") == "empty"
    return is_unlabelled and request.headers.get("Accept", "").startswith("text/html")
