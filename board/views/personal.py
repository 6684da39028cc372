"""A player's own pages: what waits on them, their notices, their preferences."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from accounts import services
from accounts.models import User, signed_in
from board import once
from board.forms import PreferencesForm, whole_number
from board.models import Notice, Thread
from board.notices.telling import UNSUBSCRIBE
from board.services import reading
from board.views.forms import button_press, form_page, posted

NOTICES_SHOWN = 40
FOLLOWED_SHOWN = 20


@never_cache
@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    if "HX-Request" in request.headers:  # the header's count, which must not become a sign-in page
        return render(request, "board/_inbox_count.html")
    return _inbox(request)


@login_required
def _inbox(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)
    page = Paginator(player.notices.all(), NOTICES_SHOWN).get_page(request.GET.get("page"))
    notices = list(page)
    if player.has_unread_notices:
        reading.mark_notices_read(player, notices)
    followed = Thread.objects.listed().filter(markers__player=player, markers__following=True)
    context = {"page": page, "threads": reading.with_news(followed[:FOLLOWED_SHOWN], player)}
    return render(request, "board/inbox.html", context)


@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)

    def save(data: dict[str, Any]) -> User:
        services.set_preferences(player=player, **data)
        messages.success(request, "Your preferences are saved.")
        return player

    form = PreferencesForm(player, posted(request))
    return form_page(
        request, form, save, "board/preferences.html", title="Preferences", button="Save"
    )


@csrf_exempt  # a mail program posts here with no cookie; the signature is the proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        player = get_object_or_404(User, pk=UNSUBSCRIBE.unsign(token))
    except BadSignature as error:
        raise Http404 from error
    if request.method == "POST":
        services.set_preferences(player=player, no_email_for=Notice.Kind.values)
        if once.TOKEN in request.POST:  # a person's. A mail program must get no redirect
            return redirect(f"{request.path}?done")
    done = request.method == "POST" or "done" in request.GET
    return render(request, "board/unsubscribe.html", {"done": done})


@require_POST
@login_required
def follow(request: HttpRequest, pk: int) -> HttpResponse:
    thread, following = get_object_or_404(Thread, pk=pk), "follow" in request.POST

    def act() -> str:
        reading.follow(player=signed_in(request), thread=thread, following=following)
        return "You follow this thread." if following else "You no longer follow this thread."

    return button_press(request, act, _page_it_came_from(request, thread))


@require_POST
@login_required
def read(request: HttpRequest, pk: int) -> HttpResponse:
    """An open page says which posts it has shown by now, or its reader skips the rest."""
    thread, player = get_object_or_404(Thread, pk=pk), signed_in(request)
    marker = player.markers.filter(thread=thread).first()
    first, last = (whole_number(request.POST.get(name)) for name in ("first", "number"))
    reading.mark_read(player, thread, last, marker, first=first)
    if "page" in request.POST:
        return redirect(_page_it_came_from(request, thread))
    return HttpResponse(status=204)


def _page_it_came_from(request: HttpRequest, thread: Thread) -> str:
    return f"{thread.get_absolute_url()}?page={whole_number(request.POST.get('page')) or 1}"


@never_cache
@require_safe
def draft(request: HttpRequest, token: str) -> HttpResponse:
    """A browser keeps a draft until it hears here that the draft was posted."""
    return JsonResponse({"posted": once.was_posted(token)})
