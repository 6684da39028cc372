"""Fallbacks for pages that cannot use the event stream."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from board.fights.views.thread import up_to_date
from board.forms.fields import whole_number
from board.live.update import render_update
from board.threads.views.thread import thread_or_404


@never_cache
@require_safe
def updates(request: HttpRequest, pk: int) -> HttpResponse:
    """What the stream would send, for a page that has to poll."""
    thread, version = up_to_date(request, pk)[0], whole_number(request.GET.get("since"))
    if version >= thread.version:
        return HttpResponse(status=204)
    return HttpResponse(render_update(thread, version, request.user))


@require_safe
def no_stream(request: HttpRequest, pk: int) -> HttpResponse:
    """Answers the stream's URL on servers other than `serve`. A 204 stops the browser retrying."""
    thread_or_404(request, pk)
    return HttpResponse(status=204)
