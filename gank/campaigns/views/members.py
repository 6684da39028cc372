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
from board.forms.pages import confirmed_press, posted, service_button
from gank.campaigns import joining, membership
from gank.campaigns.forms.campaign import InviteForm
from gank.campaigns.views.lookups import campaign_form, joined, narrated, readable
from gank.models import Campaign

FORFEIT = "Their characters leave the party, and any running fight."


class MemberAction(NamedTuple):
    """An action on a member or candidate. One with a warning asks for confirmation."""

    service: Callable[..., None]
    words: str
    warning: str = ""


ACTIONS = {
    "admit": MemberAction(partial(joining.answer_candidate, accept=True), "{} is now a member."),
    "turn-away": MemberAction(partial(joining.answer_candidate, accept=False), "{} will not join."),
    "dismiss": MemberAction(membership.dismiss, "{} no longer narrates."),
    "appoint": MemberAction(
        membership.appoint,
        "Make {} a narrator?",
        "They will read every whisper, the private notes, hidden handouts and the unseen cast.",
    ),
    "hand-over": MemberAction(
        membership.hand_over,
        "Hand the campaign over to {}?",
        "They will read all that a narrator reads. You stay as a player, and cannot take it back.",
    ),
    "remove": MemberAction(
        membership.remove, "Remove {}?", f"{FORFEIT} The invitation link is replaced by a new one."
    ),
}


def members(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, reader = readable(request, pk), request.user
    runs = campaign.is_run_by(reader)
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
    if (action := ACTIONS.get(request.POST.get("do", ""))) is None:
        raise Http404
    words, then = action.words.format(other), reverse("gank:members", args=[pk])
    if not action.warning:
        return service_button(request, action.service, then, words, campaign=campaign, member=other)
    question = Question(words, partial(_describe_roles, pk), "gank", action.warning)
    act = partial(action.service, player=signed_in(request), campaign=campaign, member=other)
    return confirmed_press(request, question, act, then)


@require_POST
@login_required
def renew_link(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, then = narrated(request, pk), reverse("gank:members", args=[pk])
    done = "Here is a new link. The old one no longer works."
    return service_button(request, joining.renew_link, then, done, campaign=campaign)


@require_POST
@login_required
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = joined(request, pk)
    warning = (
        f"{FORFEIT.replace('Their', 'Your')} Your posts stay. To come back, you must join again."
    )
    question = Question(
        f"Leave “{campaign}”?", partial(_describe_roles, pk), "gank", warning, "You have left."
    )
    act = partial(membership.leave, player=signed_in(request), campaign=campaign)
    return confirmed_press(request, question, act, "gank:campaigns")


@require_POST
@login_required
def step_in(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = joined(request, pk)
    warning = "You will read all that a narrator reads, and the whole table is told."
    question = Question("Step in as narrator?", partial(_describe_roles, pk), "gank", warning)
    act = partial(membership.step_in, player=signed_in(request), campaign=campaign)
    return confirmed_press(request, question, act, campaign)


def _describe_roles(pk: int) -> dict[str, object]:
    campaign = Campaign.objects.get(pk=pk)
    roles = {
        str(it): "narrator" if it.narrates_since else "player"
        for it in campaign.members_by_id.values()
    }
    return roles | {"The campaign": "ended" if campaign.is_ended else "open"}
