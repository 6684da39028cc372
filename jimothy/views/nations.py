import json
from contextlib import suppress
from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User, signed_in
from board import access
from board.models import Seat
from board.moderation import rulings
from board.referee import Refusal
from board.web.charts import line_chart, sample
from board.web.confirming import Question
from board.web.form_pages import button_press, errand, form_page, grave_press, posted, sheet_page
from jimothy.forms import nations as nation_forms
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region
from jimothy.models.nations import NEW
from jimothy.nationstates import client, names
from jimothy.rules.damage import over_a_cycle
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL
from jimothy.services import (
    eligibility,
    ledger,
    matchmaking,
    moving_in,
    nations,
    regions,
    sharing,
    stakes,
)
from jimothy.views.embeds import nation_embed

WARS_PER_PAGE = LINES_PER_PAGE = 20


@require_safe
def nation(request: HttpRequest, slug: str) -> HttpResponse:
    nation = Nation.objects.select_related("owner", "region").filter(slug=slug.lower()).first()
    if nation is None:
        return unknown(request, "nation", slug)
    seats = access.readable(
        request.user, nation.seats.select_related("match__thread").order_by("-pk")
    )
    lines = access.readable(request.user, nation.ledger.all(), "war")
    rules = HouseRulesVersion.in_force()
    levels = [NEW.level, *lines.exclude(levels=0).reverse().values_list("level_after", flat=True)]
    drawn = {at: levels[at] for at in (0, *sample(len(levels) - 1))}
    lines = lines.select_related("war__thread").defer("war__opening", "war__state")
    context: dict[str, Any] = {
        "nation": nation,
        "obstacle": eligibility.obstacle(nation, rules),
        "page": Paginator(seats, WARS_PER_PAGE).get_page(request.GET.get("page")),
        "ledger": Paginator(lines, LINES_PER_PAGE).get_page(request.GET.get("ledger")),
        "chart": line_chart({"Level": drawn}, "Level", "change"),
        "debts": access.readable(request.user, _debts(nation, request.user.pk)),
        "embed": nation_embed(nation),
        "share": {
            "bbcode": sharing.dispatch(nation),
            "card": sharing.address("card", nation),
            "json": json.dumps(sharing.facts(nation), indent=1, ensure_ascii=False),
            "json_address": sharing.address("json", nation),
        },
    }
    if request.user == nation.owner:
        context |= _owners_options(nation, rules)
        context["rulings"] = rulings.lately_on(nation, nation.region)
    return render(request, "jimothy/nation.html", context)


def unknown(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    """Posts link to nations and regions that may never have come here."""
    context = {"kind": kind, "id": names.to_id(slug), "name": slug.replace("_", " ").title()}
    return render(request, "jimothy/unknown.html", context, status=404)


def _debts(nation: Nation, reader_id: int | None) -> QuerySet[Belligerent]:
    """Stakes that it owes or is owed, honoured or not."""
    won = nation.seats.filter(result=Belligerent.Result.WON).values("match")
    debts = Belligerent.objects.filter(nation=nation) | Belligerent.objects.filter(match__in=won)
    wins = Seat.objects.filter(match=OuterRef("match"), player=reader_id, result=Seat.Result.WON)
    debts = debts.exclude(debt="").annotate(reader_won=Exists(wins))
    return debts.select_related("match__war", "match__thread")


def _owners_options(nation: Nation, rules: HouseRulesVersion) -> dict[str, Any]:
    options: dict[str, Any] = {
        "is_owner": True,
        "may_move_in": not moving_in.why_no_import(nation),
        "may_rename": not nations.why_fixed(nation),
        "import": nation.imports.first(),
        "harmless": matchmaking.why_harmless(nation, rules.figures),
        "advanced_level": ADVANCED_COMBAT_LEVEL,
        "moderators": User.objects.filter(is_staff=True, is_active=True),
    }
    if nation.defense_forces is not None:
        cycle = over_a_cycle(nation.defense_forces, nation.modifier, rules.figures)
        options["cycle"] = {blow: (hits, sum(hits)) for blow, hits in cycle.items()}
    with suppress(Refusal):
        options["other_choice"] = ledger.other_choice(nation)
    return options


def own_nation(request: HttpRequest, slug: str) -> Nation:
    nation = get_object_or_404(Nation, slug=slug)
    if nation.owner != request.user:
        raise PermissionDenied(f"{nation} is not your nation.")
    return nation


@login_required
def found(request: HttpRequest) -> HttpResponse:
    home = Region.objects.filter(is_home=True).first()
    region = request.GET.get("region") or (home and home.name)
    return form_page(
        request,
        nation_forms.FoundNationForm(posted(request), initial={"region": region}),
        lambda data: nations.found(player=signed_in(request), **data),
        then=errand(request),
        title="Found a nation",
        intro=f"Every nation starts at {NEW} (hit points). You need no nation on NationStates.",
        button="Found the nation",
        game="jimothy",
    )


@login_required
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    nation = own_nation(request, slug)

    player, linked = signed_in(request), nation.verified and client.is_on()

    @transaction.atomic
    def save(data: dict[str, Any]) -> Nation:
        own_words = {"full_name": data["full_name"], "lore": data["text"], "flag": data["flag"]}
        nations.write_dispatch(player=player, nation=nation, **own_words)
        if not linked:
            forces = data["defense_forces"]
            nations.update(
                player=player, nation=nation, region=data["region"], defense_forces=forces
            )
        return nation

    initial = {
        "region": nation.region.name,
        "defense_forces": nation.defense_forces,
        "full_name": nation.full_name,
        "flag": nation.uploaded_flag,
        "text": nation.lore,
    }
    form = nation_forms.EditNationForm(
        posted(request), request.FILES or None, initial=initial, linked=linked
    )
    return form_page(
        request,
        form,
        save,
        then=errand(request),
        title=f"Edit {nation}",
        button="Save",
        game="jimothy",
    )


@login_required
def rename(request: HttpRequest, slug: str) -> HttpResponse:
    nation = own_nation(request, slug)
    form = nation_forms.RenameForm(posted(request), initial={"name": nation.name})
    intro = "Its page and embeds move to the new name, and an officer must vouch for it afresh."
    words = {"title": f"Rename {nation}", "intro": intro, "button": "Rename it"}
    return sheet_page(request, nation, form, nations.rename, then=None, **words)


@login_required
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    nation, form = own_nation(request, slug), forms.Form(posted(request))
    intro = f"It is {nation.stat_block}. That goes for good, with its flag and lore."
    words = {"title": f"Remove {nation}?", "intro": intro, "button": "Remove it for good"}
    done = f"{nation} is removed."
    return sheet_page(request, nation, form, nations.remove, then=nation.owner, done=done, **words)


@login_required
def request_embassy(request: HttpRequest, slug: str) -> HttpResponse:
    nation, form = own_nation(request, slug), nation_forms.EmbassyForm(posted(request))
    intro = "With an embassy, every nation of your region may play here."
    words = {"title": f"Ask for an embassy for {nation.region}", "intro": intro, "button": "Ask"}
    done = "The officers have your request."
    return sheet_page(request, nation, form, regions.request_embassy, done=done, **words)


@login_required
def suspend(request: HttpRequest, slug: str) -> HttpResponse:
    nation, form = own_nation(request, slug), nation_forms.SuspensionForm(posted(request))
    intro = f"Until that day {nation} may decline any new war. Earlier declarations stand."
    words = {"title": "Suspend membership", "intro": intro, "button": "Suspend"}
    return sheet_page(request, nation, form, nations.suspend_membership, **words)


@require_POST
@login_required
def switch(request: HttpRequest, slug: str) -> HttpResponse:
    """The owner's buttons. Each names the setting that it wants, so a second press is harmless."""
    nation, player = own_nation(request, slug), signed_in(request)

    def act() -> str:
        match request.POST.get("to", "").split(":"):
            case "association", ("on" | "off") as setting:
                nations.set_membership(player=player, nation=nation, joined=setting == "on")
            case "advanced", ("on" | "off") as setting:
                nations.set_advanced(player=player, nation=nation, advanced=setting == "on")
            case "modifier", ("on" | "off") as setting:
                ledger.choose(player=player, nation=nation, modifier=setting == "on")
            case _:
                raise Refusal("Use one of the buttons on the nation's page.")
        return "Done. Wars that have already started are not affected."

    return button_press(request, act, nation)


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
    return grave_press(request, question, act, debtor.nation)
