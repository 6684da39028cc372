"""The first-run page, which creates the governor and the home region."""

from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import User
from board.forms.pages import attempt, posted
from jimothy.models import Region
from jimothy.nations.fields import NationStatesNameField
from jimothy.regions import services as regions


class GovernorForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        return str(get_adapter().clean_username(name, may_be_official=True))


class HomeRegionForm(forms.Form):
    region = NationStatesNameField(
        label="Home region", help_text="The NationStates region whose wars this site referees."
    )
    open_to_all = forms.BooleanField(
        label="Open to all nations",
        required=False,
        help_text="Otherwise only nations of the home region and its embassies may go to war, "
        "once an officer has confirmed where they are. You can change this later.",
    )


def is_set_up() -> bool:
    return Region.objects.filter(is_home=True).exists()


def link() -> str:
    return settings.SITE_URL + reverse("founding", args=[_token()])


def _token() -> str:
    return salted_hmac("broadside.founding", "", algorithm="sha256").hexdigest()[:32]


def set_up_site(request: HttpRequest, token: str = "") -> HttpResponse:
    """A governor made with `createsuperuser` needs no link, and only names the region."""
    has_governor = getattr(request.user, "is_governor", False)
    if is_set_up() or not (has_governor or constant_time_compare(token, _token())):
        raise Http404
    governor_form = None if has_governor else GovernorForm(posted(request))
    region_form = HomeRegionForm(posted(request))
    if region_form.is_valid() and (governor_form is None or governor_form.is_valid()):
        with attempt(region_form), transaction.atomic():
            governor: Any = request.user
            if governor_form:
                governor_form.instance.is_staff = governor_form.instance.is_superuser = True
                governor = governor_form.save()
            regions.found_home_region(
                governor=governor,
                name=region_form.cleaned_data["region"],
                open_to_all=region_form.cleaned_data["open_to_all"],
            )
            login(request, governor, settings.AUTHENTICATION_BACKENDS[0])
            messages.success(request, "The site is open, and you are its governor.")
            return redirect("admin:index")
    context = {"governor_form": governor_form, "region_form": region_form}
    return render(request, "broadside/first_run.html", context)
