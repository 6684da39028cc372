from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board import access
from board.forms.pages import form_page, posted, service_button, sheet_page
from gank.campaigns import powers
from gank.campaigns.forms.powers import PowerForm
from gank.campaigns.views.lookups import narrated
from gank.characters.views.owner import own_character
from gank.models import Proposal

PAGE: dict[str, Any] = {"template": "gank/campaigns/power.html", "game": "gank"}


@login_required
def add(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    form = PowerForm(campaign, posted(request), without="pay_from")
    return form_page(
        request,
        form,
        lambda _: powers.add(player=signed_in(request), campaign=campaign, power=form.power),
        then=reverse("gank:table_rules", args=[pk]),
        within=campaign,
        title="Add a power",
        intro="Players can buy an attribute. You hand out an item. All members can see it.",
        button="Add it",
        **PAGE,
    )


@login_required
def propose(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    if character.campaign is None:
        raise Http404
    return sheet_page(
        request,
        character,
        PowerForm(character.campaign, posted(request), without="price"),
        powers.propose,
        title=f"Propose something for {character}",
        intro="A narrator sets the price, and may change the figures. "
        "An attribute’s price comes off the score that you pick, once it is approved.",
        button="Send it to the narrators",
        done="The narrators have been asked.",
        **PAGE,
    )


@login_required
def price(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = access.get_or_404(request.user, Proposal, pk=pk)
    campaign = narrated(request, proposal.character.campaign_id or 0)
    form = PowerForm(campaign, posted(request), initial=proposal.terms)
    return form_page(
        request,
        form,
        lambda data: powers.approve(
            player=signed_in(request),
            proposal=proposal,
            power=form.power,
            pay_from=data["pay_from"],
        ),
        then=proposal.character,
        within=campaign,
        title=f"Price the proposal for {proposal.character}",
        intro="Change what you like. It joins the catalogue, and this character gets it.",
        button="Approve it",
        **PAGE,
    )


@require_POST
@login_required
def drop(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = access.get_or_404(request.user, Proposal, pk=pk)
    done = "The proposal is closed."
    return service_button(request, powers.drop, proposal.character, done, proposal=proposal)
