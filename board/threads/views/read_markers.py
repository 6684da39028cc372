"""Following a thread, and saying how far it has been read."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board import access
from board.forms.fields import whole_number
from board.forms.pages import button_press
from board.models import Thread
from board.threads import read_markers


@require_POST
@login_required
def follow(request: HttpRequest, pk: int) -> HttpResponse:
    thread, following = access.get_or_404(request.user, Thread, pk=pk), "follow" in request.POST

    def act() -> str:
        read_markers.follow(player=signed_in(request), thread=thread, following=following)
        return "You follow this thread." if following else "You no longer follow this thread."

    return button_press(request, act, _page_it_came_from(request, thread))


@require_POST
@login_required
def read(request: HttpRequest, pk: int) -> HttpResponse:
    """Marks posts as read, for an open page that has shown them or for "Mark as read"."""
    thread, player = access.get_or_404(request.user, Thread, pk=pk), signed_in(request)
    marker = player.markers.filter(thread=thread).first()
    first, last = (whole_number(request.POST.get(name)) for name in ("first", "number"))
    read_markers.mark_read(player, thread, last, marker, first=first)
    if "page" in request.POST:
        return redirect(_page_it_came_from(request, thread))
    return HttpResponse(status=204)


def _page_it_came_from(request: HttpRequest, thread: Thread) -> str:
    return f"{thread.get_absolute_url()}?page={whole_number(request.POST.get('page')) or 1}"
