"""Pages that span both games."""

import sys
from itertools import chain

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from accounts import site_settings
from accounts.models import User
from board import access, identity
from board.errors import log_errors
from board.fights import games, previews
from board.forms.recover_text import prose_in, show_unsent_text
from board.locks import CANNOT_WRITE
from board.models import Fight, Forum, Page, Thread, Tournament
from board.threads import announcements, page_cache, unread
from board.threads.views.announcements import dismissed_in
from broadside.pages import first_run

RECENT_THREADS = 5
TOURNAMENTS_TO_ENTER = 3


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    off = site_settings.current().games_off
    forums = Forum.objects.filter(has_members=False).exclude(game__in=off)
    forums = access.readable(request.user, forums)
    listed = Thread.objects.listed()
    recent = {forum: list(listed.filter(forum=forum)[:RECENT_THREADS]) for forum in forums}
    unread.mark(chain(*recent.values()), request.user)
    context: dict[str, object] = {
        "forums": recent.items(),
        "welcome": Page.objects.filter(slug=Page.FRONT).values_list("html", flat=True).first(),
        "announcements": announcements.current(request.user, dismissed_in(request)),
    }
    if isinstance(request.user, User):
        own = Forum.objects.filter(members__player=request.user, is_ended=False)
        context["campaigns"] = unread.mark_forums(own, request.user)
        context["is_new"] = not (own or request.user.seats.exists())
        entering = Tournament.objects.filter(
            Q(forum__has_members=False) | Q(forum__in=own), status=Tournament.Status.ENTERING
        )
        to_enter = entering.exclude(entrants__player=request.user).order_by("starts_at")
        context["to_enter"] = access.readable(request.user, to_enter)[:TOURNAMENTS_TO_ENTER]
        context["needs_founding"] = request.user.is_governor and not first_run.is_set_up()
        return render(request, "broadside/home.html", context)
    played = (game for game in ("jimothy", "gank") if game not in off)
    context["turns"] = {game: previews.example_turn_for(game) for game in played}
    fights = Fight.objects.filter(thread__forum__has_members=False).exclude(game__in=off)
    fights = access.readable(None, fights).select_related("thread")
    if fight := fights.filter(status=Fight.Status.RUNNING, practice=False).order_by("-pk").first():
        with log_errors(fight):
            context["panel"] = page_cache.cached_part(
                fight.thread, "panel", lambda: games.of(fight).pages.panel(games.load(fight))
            )
            context["showpiece"] = fight.thread
    return render(request, "broadside/home.html", context)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Shows any typed text, since a thread can be deleted while a player writes in it."""
    return show_unsent_text(request, "404.html", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    """Shows any typed text. It makes no query, since the database may be what has failed."""
    context = identity.for_a_template(site_settings.last_read()) | {"text": prose_in(request)}
    if isinstance(sys.exception(), CANNOT_WRITE):
        return HttpResponse(render_to_string("503.html", context), status=503)
    return HttpResponse(render_to_string("500.html", context), status=500)
