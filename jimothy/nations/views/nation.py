"""A nation's page, with the stakes that it owes or is owed."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import moderators, signed_in, with_owners
from board import access
from board.charts import line_chart, sample
from board.forms.confirmation import Question
from board.forms.pages import confirmed_press
from board.models import Seat
from board.models.fights import seats_listed
from board.moderation import rulings
from board.pagination import paginate
from board.referee import Refusal
from jimothy.embeds import stat_block
from jimothy.embeds.views import nation_embed
from jimothy.importing import services as importing
from jimothy.models import Belligerent, HouseRulesVersion, Nation
from jimothy.models.nations import NEW
from jimothy.nations import ledger, services
from jimothy.nations.views.lookups import unknown
from jimothy.regions import eligibility
from jimothy.rules.forecast import cycle
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL
from jimothy.wars import matchmaking, stakes

WARS_PER_PAGE = LINES_PER_PAGE = 20
NATIONS = with_owners(Nation.objects.select_related("region").order_by())
DEBTS = (
    Belligerent.objects.exclude(debt="")
    .select_related("fight__war", "fight__thread")
    .only("name", "debt", "fight__war__stakes", "fight__thread__title")
)


@require_safe
def nation(request: HttpRequest, slug: str) -> HttpResponse:
    nation = next(iter(NATIONS.filter(slug=slug.lower())), None)
    if nation is None:
        return unknown(request, "nation", slug)
    seats = access.readable(request.user, seats_listed(nation.seats.all(), "nation"))
    lines = access.readable(request.user, nation.ledger.all(), "war")
    rules = HouseRulesVersion.in_force()
    changes = list(lines.reverse().values_list("levels", "level_after"))
    levels = [NEW.level, *(after for change, after in changes if change)]
    drawn = {at: levels[at] for at in (0, *sample(len(levels) - 1))}
    ledger_pages = Paginator(lines.annotate(war_title=F("war__thread__title")), LINES_PER_PAGE)
    ledger_pages.count = len(changes)  # which saves a query
    context: dict[str, Any] = {
        "nation": nation,
        "obstacle": eligibility.obstacle(nation, rules),
        "page": paginate(seats, WARS_PER_PAGE, request.GET.get("page")),
        "ledger": ledger_pages.get_page(request.GET.get("ledger")),
        "chart": line_chart({"Level": drawn}, "Level", "change"),
        "debts": access.readable(request.user, _debts(nation, request.user.pk)),
        "embed": nation_embed(nation),
        "share": {
            "bbcode": stat_block.dispatch(nation),
            "card": stat_block.address("card", nation),
            "json": json.dumps(stat_block.facts(nation), indent=1, ensure_ascii=False),
            "json_address": stat_block.address("json", nation),
        },
    }
    if request.user.is_authenticated and request.user != nation.owner:
        context["claim"] = nation.claims.filter(player=request.user.pk).first()
        context["moderators"] = moderators()
    if request.user == nation.owner:
        context |= _owners_options(nation, rules)
        context["rulings"] = rulings.recent_on(nation, nation.region)
    return render(request, "jimothy/nations/nation.html", context)


def _debts(nation: Nation, reader_id: int | None) -> QuerySet[Belligerent]:
    """Stakes that it owes or is owed, honoured or not."""
    won = nation.seats.filter(result=Belligerent.Result.WON).values("fight")
    wins = Seat.objects.filter(fight=OuterRef("fight"), player=reader_id, result=Seat.Result.WON)
    return DEBTS.filter(Q(nation=nation) | Q(fight__in=won)).annotate(reader_won=Exists(wins))


def _owners_options(nation: Nation, rules: HouseRulesVersion) -> dict[str, Any]:
    imports = list(nation.imports.all())
    options: dict[str, Any] = {
        "is_owner": True,
        "may_move_in": not importing.why_no_import(nation, imports),
        "may_rename": not services.why_fixed(nation),
        "import": next(iter(imports), None),
        "harmless": matchmaking.why_harmless(nation, rules.figures),
        "advanced_level": ADVANCED_COMBAT_LEVEL,
        "moderators": moderators(),
    }
    if nation.defense_forces is not None:
        options["cycle"] = {}
        for name, advanced in (("ordinary", False), ("advanced", True)):
            hits = cycle(nation.defense_forces, nation.modifier, advanced, rules.figures)
            options["cycle"][name] = hits, sum(hits)
    with suppress(Refusal):
        options["other_choice"] = ledger.other_choice(nation)
    return options


@require_POST
@login_required
def honour(request: HttpRequest, pk: int) -> HttpResponse:
    debtor = access.get_or_404(request.user, Belligerent, pk=pk)

    question = Question(
        f"Has {debtor} honoured the stakes?",
        lambda: {"The stakes": Belligerent.objects.get(pk=pk).get_debt_display()},
        game="jimothy",
        done=f"{debtor} has honoured the stakes.",
    )
    act = partial(stakes.honour, player=signed_in(request), debtor=debtor)
    return confirmed_press(request, question, act, debtor.nation)
