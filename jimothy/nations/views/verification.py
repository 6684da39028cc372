"""Verifying a nation, signing in with one, and syncing the home region."""

from typing import Any

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.models import User, signed_in
from board.forms.pages import attempt, button_press, posted
from board.referee import NotAllowed, Refusal
from board.signup.middleware import open_to_applicants
from jimothy.models import Nation
from jimothy.nations import verification
from jimothy.nations.fields import NationStatesNameField
from jimothy.nations.views.lookups import own_nation
from jimothy.nationstates import client, names


class NameForm(forms.Form):
    nation = NationStatesNameField(label="Your nation", is_published=False)


class CodeForm(forms.Form):
    code = forms.CharField(label="The code", max_length=200)


@open_to_applicants
def verify(request: HttpRequest) -> HttpResponse:
    """Asks for the name first, because the link to the code is specific to the nation."""
    _check_linked()
    naming, form = NameForm(request.GET or None), CodeForm(posted(request))
    context: dict[str, Any] = {"naming": naming, "form": form, "game": "jimothy"}
    if naming.is_valid():
        name = context["name"] = naming.cleaned_data["nation"]
        context["token"] = client.token(names.to_id(name))
        context["unclaimed"] = Nation.objects.unclaimed().filter(slug=names.to_id(name)).first()
        player = request.user if isinstance(request.user, User) else None
        if form.is_valid():
            with attempt(form):
                check_rate(request)
                nation = verification.prove(
                    player=player, name=name, session=request.session, **form.cleaned_data
                )
                messages.success(request, f"{nation} is verified as yours.")
                if player:
                    return redirect(nation)
                # Through allauth, so that two-factor codes are still asked for.
                response: HttpResponse = perform_login(
                    request, nation.owner, redirect_url=nation.get_absolute_url()
                )
                return response
    return render(request, "jimothy/nations/verify.html", context)


@require_POST
@login_required
def refresh(request: HttpRequest, slug: str) -> HttpResponse:
    nation = own_nation(request, slug)

    def act() -> str:
        if not nation.verified:
            raise Refusal(f"{nation} is not verified.")
        check_rate(request)
        verification.refresh(nation)
        return f"{nation} is up to date with NationStates."

    return button_press(request, act, nation)


@login_required
def sync(request: HttpRequest) -> HttpResponse:
    _check_linked()
    governor = signed_in(request)

    def act() -> str:
        verification.apply_sync(governor=governor, keys=request.POST.getlist("change"))
        return "The ticked changes have been made."

    if request.method == "POST":
        return button_press(request, act, "jimothy:lobby")
    context: dict[str, Any] = {"game": "jimothy"}
    try:
        context["changes"] = verification.changes_to_sync(governor=governor)
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from refusal
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "jimothy/nations/sync.html", context)


def _check_linked() -> None:
    if not client.is_on():
        raise Http404


def check_rate(request: HttpRequest) -> None:
    """Stops one visitor from using up the whole site's NationStates requests."""
    if not ratelimit.consume(request, action="nationstates"):
        raise Refusal("That was tried too often. Wait a minute.")
