"""Gank's lobby and rulebook."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts.models import User
from board import access
from board.fights import previews
from board.matchmaking import challenges
from board.models import Fight, Thread
from gank.catalogue import entries
from gank.encounters.forms import CalculatorForm
from gank.models import Character
from gank.rules.actions import AIM, ASSIST
from gank.rules.clash import Clash, Sum, Term
from gank.rules.creatures import BODY_BY_SIZE

LISTED = 20
EXAMPLE = {"score": 14, "bonus": 5, "against": 8, "defence": 5}


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    threads = access.readable(request.user, Thread.objects.listed())
    encounters = threads.filter(
        fight__game="gank", fight__status__in=Fight.OPEN, fight__encounter__campaign=None
    )
    ranked = Character.objects.in_lobby().active().order_by("-ranking", "pk")
    context: dict[str, object] = {
        "to_join": encounters.filter(fight__encounter__open_to_all=True)[:LISTED],
        "under_way": encounters.filter(fight__status=Fight.Status.RUNNING)[:LISTED],
        "page": Paginator(ranked, LISTED).get_page(request.GET.get("page")),
        "own": ranked.filter(owner=request.user) if isinstance(request.user, User) else [],
    }
    context["challenges"] = challenges.waiting("gank", request.user)
    context["turn"] = None if context["own"] else previews.example_turn_for("gank")
    return render(request, "gank/lobby.html", context)


@require_safe
@vary_on_headers("HX-Request")
def rules(request: HttpRequest) -> HttpResponse:
    form = CalculatorForm(request.GET if "score" in request.GET else EXAMPLE)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        context["slip"] = {"headline": str(_calculated(**form.cleaned_data))}
    if "HX-Request" in request.headers:
        return render(request, "board/fights/_calculator.html#answer", context)
    context |= {
        "aim": AIM,
        "assist": ASSIST,
        "sizes": BODY_BY_SIZE,
        "entries": entries.for_showing().listing(),
    }
    return render(request, "gank/rules.html", context)


def _calculated(score: int, bonus: int | None, against: int, defence: int | None) -> Clash:
    return Clash(
        actor="Actor",
        target="Target",
        with_="body",
        against="body",
        offence=Sum(Term("Score", score)).plus("modifiers", bonus or 0),
        defence=Sum(Term("score", against)).plus("modifiers", defence or 0),
        deals_damage=True,
    )
