from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import signed_in
from board.fights import games
from board.matchmaking import matchmakers
from board.models import Season
from board.time import now
from board.tournaments import seasons
from board.tournaments.forms import SeasonForm
from board.web.form_pages import form_page, posted


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    tables = [(it, games.get(it).face, seasons.standings(season, it)) for it in matchmakers.every()]
    context = {"season": season, "tables": tables, "is_over": season.ends_at <= now()}
    return render(request, "board/tournaments/season.html", context)


@login_required
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    if not (moderator := signed_in(request)).is_moderator:
        raise PermissionDenied("An officer or the governor names a season.")
    form = SeasonForm(posted(request), instance=get_object_or_404(Season, pk=pk) if pk else None)
    return form_page(
        request,
        form,
        lambda _: seasons.save(moderator=moderator, season=form.instance),
        title="Change the season" if pk else "A new season",
        intro="It counts wins in each game between these days, in UTC. It resets no level.",
        button="Save",
    )
