"""A narrator's pages for the campaign as a whole."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board.forms.confirmation import Question
from board.forms.pages import confirmed_press, form_page, posted, service_button
from gank.campaigns import own_catalogue, scenes, services
from gank.campaigns.forms import campaign as forms
from gank.campaigns.forms import own_catalogue as catalogue_forms
from gank.campaigns.views.lookups import campaign_form, narrated


@login_required
def start(request: HttpRequest) -> HttpResponse:
    return form_page(
        request,
        forms.StartForm(posted(request)),
        lambda data: services.start(player=signed_in(request), **data),
        game="gank",
        title="Start a campaign",
        intro="You narrate it. Only its members can read it, until you say otherwise.",
        button="Start the campaign",
    )


@login_required
def describe(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    initial = model_to_dict(campaign, ["name", "pitch", "call"]) | {"picture": campaign.picture}
    form = forms.DescriptionForm(posted(request), request.FILES or None, initial=initial)
    page = {"template": "gank/campaigns/settings.html", "title": "Settings", "button": "Save"}
    return campaign_form(request, campaign, form, services.describe, then=campaign, **page)


@login_required
def set_rules(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    return campaign_form(
        request,
        campaign,
        forms.RulesForm(posted(request), initial=vars(campaign)),
        services.set_rules,
        then=reverse("gank:table_rules", args=[pk]),
        title="Change the rules",
        intro="Sheets that have been built, and fights that have begun, stay as they are.",
        button="Save",
    )


@login_required
def notes(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    return campaign_form(
        request,
        campaign,
        forms.NotesForm(posted(request), initial={"notes": campaign.notes}),
        services.write_notes,
        then=request.path,
        done="Your notes are saved.",
        title="Private notes",
        intro="Only this campaign's narrators can read these.",
        button="Save",
    )


@require_POST
@login_required
def set_readers(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    if request.POST.get("readers") != "everyone":
        done = "Only members can read it now. What others have copied stays with them."
        return service_button(
            request, services.set_members_only, campaign, done, campaign=campaign, members_only=True
        )
    question = Question(
        f"Let everyone read “{campaign}”?",
        partial(services.describe_public, campaign),
        "gank",
        "All that has been written so far will show, to search engines too. "
        "Whispers, private notes, hidden handouts and the unseen cast will not.",
        "Everyone can read it now.",
    )
    act = partial(
        services.set_members_only, player=signed_in(request), campaign=campaign, members_only=False
    )
    return confirmed_press(request, question, act, campaign)


@require_POST
@login_required
def end(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    if "reopen" in request.POST:
        done = "The campaign is open again."
        return service_button(
            request, services.set_ended, campaign, done, campaign=campaign, is_ended=False
        )
    warning = "It can still be read, but nobody can post or join. A narrator can reopen it."
    question = Question(f"End “{campaign}”?", dict, "gank", warning)
    act = partial(services.set_ended, player=signed_in(request), campaign=campaign, is_ended=True)
    return confirmed_press(request, question, act, campaign)


@login_required
def open_scene(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    form = forms.SceneForm(campaign, posted(request))
    words = {"title": "Open a scene", "button": "Open the scene"}
    return campaign_form(request, campaign, form, scenes.open_scene, **words)


@login_required
def catalogue(request: HttpRequest, pk: int, sort: str, row: int | None = None) -> HttpResponse:
    campaign = narrated(request, pk)
    if (shape := catalogue_forms.SORTS.get(sort)) is None:
        raise Http404
    own = shape.model._default_manager.filter(campaign=campaign)
    entry = (
        catalogue_forms.new_row(campaign, shape) if row is None else get_object_or_404(own, pk=row)
    )
    article = "an" if sort[0] in "ai" else "a"
    form = catalogue_forms.form_for(entry, posted(request))
    return form_page(
        request,
        form,
        lambda _: own_catalogue.save(
            player=signed_in(request), campaign=campaign, row=entry, write=form.write
        ),
        "gank/campaigns/catalogue.html",
        then=reverse("gank:table_rules", args=[pk]),
        game="gank",
        within=campaign,
        title=f"Edit {entry}" if row else f"Add {article} {sort.replace('-', ' ')}",
        intro="It is offered in this campaign alone, and all who read the campaign can see it.",
        button="Save",
    )
