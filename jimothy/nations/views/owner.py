"""The pages on which a player founds and manages a nation."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board.forms.pages import button_press, form_page, next_path, posted, sheet_page
from board.referee import Refusal
from jimothy.models import Nation, Region
from jimothy.models.nations import NEW
from jimothy.nations import forms as nation_forms
from jimothy.nations import ledger, services
from jimothy.nations.views.lookups import own_nation
from jimothy.nationstates import names
from jimothy.regions import services as regions


@login_required
def found(request: HttpRequest) -> HttpResponse:
    home = Region.home()
    region = request.GET.get("region") or (home and home.name)

    def save(data: dict[str, Any]) -> Nation | str:
        if here := Nation.objects.filter(slug=names.to_id(data["name"])).first():
            return reverse("jimothy:join", args=[here.slug])
        nation = services.found(
            player=signed_in(request), came_for=next_path(request) or "", **data
        )
        return next_path(request) or nation

    return form_page(
        request,
        nation_forms.FoundNationForm(posted(request), initial={"region": region}),
        save,
        "jimothy/nations/found.html",
        title="Add your nation",
        intro=f"Every nation starts at {NEW} (hit points). You need no nation on NationStates.",
        button="Add the nation",
        game="jimothy",
    )


@login_required
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    nation = own_nation(request, slug)

    player, linked = signed_in(request), services.is_linked(nation)

    @transaction.atomic
    def save(data: dict[str, Any]) -> Nation:
        own_words = {"full_name": data["full_name"], "lore": data["text"], "flag": data["flag"]}
        services.write_dispatch(player=player, nation=nation, **own_words)
        if not linked:
            forces = data["defense_forces"]
            services.update(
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
        then=next_path(request),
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
    return sheet_page(request, nation, form, services.rename, then=None, **words)


@login_required
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    nation, form = own_nation(request, slug), forms.Form(posted(request))
    intro = f"It is {nation.stat_block}. That goes for good, with its flag and lore."
    words = {"title": f"Remove {nation}?", "intro": intro, "button": "Remove it for good"}
    done = f"{nation} is removed."
    if nation.is_from_roster:
        intro = (
            "It goes back to the roster, for its player to claim. Your flag and lore go for good."
        )
        words = {"title": f"Give {nation} back?", "intro": intro, "button": "Give it back"}
        done = f"{nation} is back on the roster."
    return sheet_page(request, nation, form, services.remove, then=nation.owner, done=done, **words)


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
    return sheet_page(request, nation, form, services.suspend_membership, **words)


@require_POST
@login_required
def switch(request: HttpRequest, slug: str) -> HttpResponse:
    """Each button sends the value that it wants, so a second press is harmless."""
    nation, player = own_nation(request, slug), signed_in(request)

    def act() -> str:
        match request.POST.get("to", "").split(":"):
            case "association", ("on" | "off") as setting:
                services.set_membership(player=player, nation=nation, joined=setting == "on")
            case "advanced", ("on" | "off") as setting:
                services.set_advanced(player=player, nation=nation, advanced=setting == "on")
            case "modifier", ("on" | "off") as setting:
                ledger.choose(player=player, nation=nation, modifier=setting == "on")
            case _:
                raise Refusal("Use one of the buttons on the nation's page.")
        return "Done. Wars that have already started are not affected."

    return button_press(request, act, nation)
