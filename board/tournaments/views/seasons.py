from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import signed_in
from board.fights import games
from board.forms.confirmation import Question
from board.forms.pages import confirmed_press, form_page, posted
from board.matchmaking import matchmakers
from board.models import Honour, Season
from board.time import now
from board.tournaments import seasons
from board.tournaments.forms import SeasonForm


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    tables = [
        (it, games.get(it).avatar, seasons.for_showing(season, it)) for it in matchmakers.every()
    ]
    context = {"season": season, "tables": tables, "is_over": season.ends_at <= now()}
    context["is_to_come"] = now() < season.starts_at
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


@require_POST
@login_required
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    season, moderator = get_object_or_404(Season, pk=pk), signed_in(request)
    question = Question(
        words=f"Remove {season}?",
        facts=lambda: {"Its honours": Honour.objects.filter(season=pk).count()},
        game="",
        warning="No fight or level changes. Naming the same days again brings it back.",
        done="The season is removed.",
    )
    return confirmed_press(
        request, question, lambda: seasons.remove(moderator=moderator, season=season), "tournaments"
    )
