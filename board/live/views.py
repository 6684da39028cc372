"""What an open page asks for, besides its event stream."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from board.fights.views.thread import up_to_date
from board.forms.fields import whole_number
from board.live import presence
from board.live.update import render_update
from board.threads.views.lookups import thread_or_404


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


@require_POST
def here(request: HttpRequest, pk: int) -> HttpResponse:
    """Records that a member has the thread open, and answers with who else is here."""
    thread, player = thread_or_404(request, pk), request.user
    if not isinstance(player, User) or player.pk not in thread.forum.members_by_id:
        raise PermissionDenied("Only a campaign's members see who is here.")
    presence.report(player, thread, is_writing="writing" in request.POST)
    present = presence.in_forums([thread.forum_id])[thread.forum_id]
    return HttpResponse(presence.describe(present, pk, player.pk), "text/plain; charset=utf-8")
