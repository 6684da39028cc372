"""The page of a campaign's members, and its buttons."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import User, signed_in
from board.forms.confirmation import Question
from board.forms.pages import button_press, confirmed_press, posted
from gank.campaigns import joining, membership
from gank.campaigns.forms.campaign import InviteForm
from gank.campaigns.views.lookups import campaign_form, joined, narrated, readable
from gank.models import Campaign

FORFEIT = "Their characters leave the party, and any running fight."


class Deed(NamedTuple):
    """What a narrator does about one player. With a warning, it asks first."""

    service: Callable[..., None]
    words: str
    warning: str = ""


DEEDS = {
    "admit": Deed(partial(joining.answer_candidate, accept=True), "{} is now a member."),
    "turn-away": Deed(partial(joining.answer_candidate, accept=False), "{} will not join."),
    "dismiss": Deed(membership.dismiss, "{} no longer narrates."),
    "appoint": Deed(
        membership.appoint,
        "Make {} a narrator?",
        "They will read every whisper, the private notes, hidden handouts and the unseen cast.",
    ),
    "hand-over": Deed(
        membership.hand_over,
        "Hand the campaign over to {}?",
        "They will read all that a narrator reads. You stay as a player, and cannot take it back.",
    ),
    "remove": Deed(
        membership.remove, "Remove {}?", f"{FORFEIT} The invitation link is replaced by a new one."
    ),
}


def members(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, reader = readable(request, pk), request.user
    runs = campaign.is_narrated_by(reader) and not campaign.is_ended
    if request.method == "POST" and not runs:
        raise PermissionDenied("That is for a narrator of this campaign.")
    return campaign_form(
        request,
        campaign,
        InviteForm(posted(request)),
        joining.invite,
        template="gank/campaigns/members.html",
        then=request.path,
        done="They are invited.",
        title="Members",
        runs=runs,
        candidates=campaign.candidates.select_related("player") if runs else (),
        members=[
            (each, runs and membership.outranks(campaign, reader.pk or 0, each.player_id))
            for each in campaign.members_by_id.values()
        ],
    )


@require_POST
@login_required
def act_on(request: HttpRequest, pk: int, member: int) -> HttpResponse:
    campaign, other = narrated(request, pk), get_object_or_404(User, pk=member)
    if (deed := DEEDS.get(request.POST.get("do", ""))) is None:
        raise Http404
    words, then = deed.words.format(other), reverse("gank:members", args=[pk])

    def act() -> str:
        deed.service(player=signed_in(request), campaign=campaign, member=other)
        return words

    if not deed.warning:
        return button_press(request, act, then)
    question = Question(words, partial(_who_is_who, pk), "gank", deed.warning)
    return confirmed_press(request, question, act, then)


@require_POST
@login_required
def renew_link(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)

    def act() -> str:
        joining.renew_link(player=signed_in(request), campaign=campaign)
        return "Here is a new link. The old one no longer works."

    return button_press(request, act, reverse("gank:members", args=[pk]))


@require_POST
@login_required
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = joined(request, pk)
    warning = (
        f"{FORFEIT.replace('Their', 'Your')} Your posts stay. To come back, you must join again."
    )
    question = Question(
        f"Leave “{campaign}”?", partial(_who_is_who, pk), "gank", warning, "You have left."
    )
    act = partial(membership.leave, player=signed_in(request), campaign=campaign)
    return confirmed_press(request, question, act, "gank:campaigns")


@require_POST
@login_required
def step_in(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = joined(request, pk)
    warning = "You will read all that a narrator reads, and the whole table is told."
    question = Question("Step in as narrator?", partial(_who_is_who, pk), "gank", warning)
    act = partial(membership.step_in, player=signed_in(request), campaign=campaign)
    return confirmed_press(request, question, act, campaign)


def _who_is_who(pk: int) -> dict[str, object]:
    campaign = Campaign.objects.get(pk=pk)
    roles = {
        str(it): "narrator" if it.narrates_since else "player"
        for it in campaign.members_by_id.values()
    }
    return roles | {"The campaign": "ended" if campaign.is_ended else "open"}
