"""Pages about the whole game: its lobby and its rulebook."""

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
from jimothy.laboratory import adopt_rules
from jimothy.models import HouseRulesVersion, Nation, Region
from jimothy.rules.damage import Blow, damage
from jimothy.wars.forms import CalculatorForm

LOBBY_LADDER = 10
WARS_PER_PAGE = 20
EXAMPLE = {"defense_forces": "9,400", "modifier": "0", "blow": Blow.ORDINARY}


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    threads = access.readable(request.user, Thread.objects.listed())
    wars = threads.filter(fight__game="jimothy", fight__status__in=Fight.OPEN)
    embassies = Region.objects.filter(embassy=Region.Embassy.OPEN)
    context: dict[str, object] = {
        "page": Paginator(wars, WARS_PER_PAGE).get_page(request.GET.get("page")),
        "ladder": Nation.objects.ladder()[:LOBBY_LADDER],
        "regions": Region.objects.filter(is_home=True) | embassies,
        "own": request.user.nations.all() if isinstance(request.user, User) else [],
    }
    context["challenges"] = challenges.waiting("jimothy", request.user)
    context["turn"] = None if context["own"] else previews.example_turn_for("jimothy")
    return render(request, "jimothy/lobby.html", context)


@require_safe
@vary_on_headers("HX-Request")
def rules(request: HttpRequest) -> HttpResponse:
    house = HouseRulesVersion.in_force()
    form = CalculatorForm(request.GET if "blow" in request.GET else EXAMPLE)
    context = {"house": house, "versions": HouseRulesVersion.objects.all(), "form": form}
    if form.is_valid():
        dealt = damage(**form.cleaned_data, rules=house.figures)
        context["slip"] = {"headline": f"{dealt.amount} damage", "lines": dealt.working}
    context["adoptions"] = adopt_rules.latest_rulings
    part = "board/fights/_calculator.html#answer" if "HX-Request" in request.headers else None
    return render(request, part or "jimothy/rules.html", context)
