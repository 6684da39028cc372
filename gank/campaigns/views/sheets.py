"""Pages for adding and approving a campaign's characters, and for editing its cast."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board import access
from board.forms.pages import form_page, posted, service_button, sheet_page
from gank.campaigns import cast, hidden_numbers, party
from gank.campaigns.forms.campaign import CopyForm, SendBackForm, StandInForm
from gank.campaigns.forms.cast import CastForm
from gank.campaigns.views.lookups import campaign_form, joined, narrated
from gank.catalogue import entries
from gank.characters.forms.builder import BuilderForm
from gank.characters.views.builder import builder_page, ready_made
from gank.characters.views.owner import own_character
from gank.models import Alteration, Character, Feat


@login_required
def copy_in(request: HttpRequest, pk: int) -> HttpResponse:
    return campaign_form(
        request,
        joined(request, pk),
        CopyForm(signed_in(request), posted(request)),
        party.copy_in,
        title="Copy a character in",
        intro="The copy is a sheet of its own. Nothing that happens to one reaches the other.",
        button="Copy it in",
    )


@require_POST
@login_required
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.get_or_404(request.user, Character, pk=pk)
    done, seen = f"{character} is in the party.", request.POST.get("seen")
    return service_button(request, party.approve, character, done, character=character, seen=seen)


@login_required
def send_back(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.get_or_404(request.user, Character, pk=pk)
    campaign = narrated(request, character.campaign_id or 0)
    words = {"title": f"Send {character} back", "button": "Ask for changes", "within": campaign}
    return sheet_page(request, character, SendBackForm(posted(request)), party.send_back, **words)


@require_POST
@login_required
def ask_again(request: HttpRequest, pk: int) -> HttpResponse:
    character, done = own_character(request, pk), "The narrators are asked again."
    return service_button(request, party.ask_again, character, done, character=character)


@require_POST
@login_required
def judge_feat(request: HttpRequest, pk: int) -> HttpResponse:
    feat, is_approved = access.get_or_404(request.user, Feat, pk=pk), "approve" in request.POST
    done = f"That earns {'a' if is_approved else 'no'} point."
    return service_button(
        request, party.judge_feat, feat.character, done, feat=feat, approve=is_approved
    )


@require_POST
@login_required
def judge_alteration(request: HttpRequest, pk: int) -> HttpResponse:
    it, is_approved = access.get_or_404(request.user, Alteration, pk=pk), "approve" in request.POST
    done = f"The alteration is {'approved' if is_approved else 'sent back'}."
    return service_button(
        request, party.judge_alteration, it.character, done, alteration=it, approve=is_approved
    )


@login_required
def add_to_cast(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = narrated(request, pk)
    catalogue = entries.for_showing(campaign)
    ready_made = cast.ready_made(catalogue)
    start = ready_made.get(request.GET.get("from", ""), cast.BLANK)
    form = CastForm(catalogue, start, posted(request), request.FILES or None)
    return form_page(
        request,
        form,
        lambda _: cast.add(player=signed_in(request), campaign=campaign, details=form.details),
        "gank/campaigns/cast.html",
        game="gank",
        within=campaign,
        ready_made=ready_made,
        title="Add to the cast",
        intro="Give it any numbers. Only narrators see it until it first appears.",
        button="Add to the cast",
    )


@login_required
def recast(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    if not character.is_cast:
        raise PermissionDenied(f"{character} is not one of a campaign's cast.")
    sent = posted(request), request.FILES or None
    catalogue = entries.for_showing(character.campaign)
    form = CastForm(catalogue, cast.details_of(character), *sent, portrait=character.picture)
    return form_page(
        request,
        form,
        lambda _: cast.change(player=signed_in(request), character=character, details=form.details),
        "gank/campaigns/cast.html",
        then=character,
        game="gank",
        within=character.campaign,
        title=f"Change {character}",
        button="Save",
    )


@login_required
def build(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, name = joined(request, pk), request.GET.get("name", "")
    form = BuilderForm(posted(request), ready_made(request), campaign, name=name)
    return builder_page(
        request,
        form,
        lambda _: party.build(player=signed_in(request), campaign=campaign, **form.choices_made),
        title="Bring a character",
        button="Make the character",
    )


@require_POST
@login_required
def reveal(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.get_or_404(request.user, Character, pk=pk, is_cast=True)
    is_revealed = "reveal" in request.POST
    done = f"Players {'can now' if is_revealed else 'cannot'} see the numbers of {character}."
    terms = {"character": character, "is_revealed": is_revealed}
    return service_button(request, hidden_numbers.set_revealed, character, done, **terms)


@login_required
def stand_in(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    return sheet_page(
        request,
        character,
        StandInForm(character, posted(request)),
        party.set_stand_in,
        title=f"Who may take the turns of {character}",
        intro="For when you are away. Each such turn is marked, and you are told. "
        "A stand-in cannot yield or flee for you.",
        button="Save",
    )
