from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.db.models.functions import Abs
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board import blocking
from board.forms.pages import form_page, go_to, posted
from jimothy.models import HouseRulesVersion, Nation
from jimothy.nations import ledger
from jimothy.nations.views.lookups import own_nation
from jimothy.regions import eligibility
from jimothy.wars import practice, proposing
from jimothy.wars.forms import DeclarationForm

RIVALS_LISTED = 100


@login_required
def declare(request: HttpRequest) -> HttpResponse:
    player, rules = signed_in(request), HouseRulesVersion.in_force()
    own = list(player.nations.select_related("region", "owner"))
    ready = eligibility.able(own, rules)
    if not own and request.method != "POST":
        messages.info(request, "First you need a nation.")
        return redirect(reverse("jimothy:found", query={"next": request.get_full_path()}))
    if not ready and request.method != "POST":
        return redirect(own[0])  # which says why, and what to do
    asked_for = [each for each in own if each.slug == request.GET.get("as")]
    chosen = next(iter(asked_for or ready or own), None)
    nearest = (
        Nation.objects.exclude(owner=player)
        .exclude(owner__in=blocking.either_way(player))
        .select_related("owner")
        .only(
            "name", "owner__username", "owner__is_active", "owner__status", "owner__punished_until"
        )
        .order_by(Abs(F("level") - (chosen.level if chosen else 0)), "-pk")
    )
    initial = {"nation": chosen, "enemies": request.GET.get("on")}
    return form_page(
        request,
        DeclarationForm(player, posted(request), initial=initial),
        lambda data: proposing.declare(player=player, **data),
        "jimothy/wars/declare.html",
        title="Declare war",
        button="Declare war",
        game="jimothy",
        undecided=[each for each in own if ledger.undecided(each)],
        rivals=eligibility.able(nearest[:RIVALS_LISTED], rules),
    )


@require_POST
@login_required
def practise(request: HttpRequest, slug: str) -> HttpResponse:
    nation = own_nation(request, slug)
    return go_to(request, lambda: practice.begin(player=signed_in(request), nation=nation), nation)
