"""Pages for joining a campaign. They show non-members only what a narrator has shared."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import signed_in
from board.forms.pages import form_page, posted, service_button
from board.images.post_images import with_pictures_inline
from gank.campaigns import joining
from gank.campaigns.forms.campaign import AskForm
from gank.models import Campaign

WELCOME = "You have joined. Bring a character, and say hello in the table talk."


@login_required
def by_link(request: HttpRequest, token: str) -> HttpResponse:
    """Login is required so that a chat app's link preview cannot read the campaign's name."""
    campaign, player = Campaign.objects.filter(token=token).first(), signed_in(request)
    if campaign is None:
        return render(request, "gank/campaigns/invitation.html", status=404)
    if player.pk in campaign.members_by_id:
        return redirect(campaign)
    if request.method != "POST":
        return _invitation_page(request, campaign, may_decline=False)
    return service_button(
        request, joining.join_by_link, request.path, WELCOME, campaign=campaign, token=token
    )


@login_required
def invitation(request: HttpRequest, pk: int) -> HttpResponse:
    player = signed_in(request)
    if player.memberships.filter(forum=pk, forum__has_members=True).exists():
        return redirect("gank:front_page", pk)
    campaign = get_object_or_404(player.candidacies, campaign=pk, is_invited=True).campaign
    if request.method != "POST":
        return _invitation_page(request, campaign, may_decline=True)
    accept = "decline" not in request.POST
    then, done = (request.path, WELCOME) if accept else ("gank:campaigns", "You have declined.")
    return service_button(
        request, joining.answer_invitation, then, done, campaign=campaign, accept=accept
    )


@login_required
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    player = signed_in(request)
    campaign = get_object_or_404(Campaign.objects.exclude(call=""), pk=pk, is_ended=False)
    if player.pk in campaign.members_by_id:
        return redirect(campaign)
    if player.candidacies.filter(campaign=pk, is_invited=True).exists():
        return redirect("gank:invitation", pk)
    if "stop" in request.POST:
        joining.stop_asking(player=player, campaign=campaign)
        return redirect("gank:campaigns")
    return form_page(
        request,
        AskForm(posted(request)),
        lambda data: joining.ask(player=player, campaign=campaign, **data),
        then="gank:campaigns",
        done="The narrators have your request. Your inbox will have their answer.",
        game="gank",
        title="Ask to join",
        intro=f"“{campaign.call}”",
        button="Ask to join",
    )


def _invitation_page(
    request: HttpRequest, campaign: Campaign, *, may_decline: bool
) -> HttpResponse:
    """The pitch's pictures are inlined, since only a member could fetch them."""
    pitch = "".join(with_pictures_inline(campaign.pitch_html))
    context = {"campaign": campaign, "pitch": pitch, "may_decline": may_decline}
    return render(request, "gank/campaigns/invitation.html", context)
