"""Fetching the campaign for a view, with its permission check."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from accounts.models import signed_in
from board import access
from board.forms.pages import form_page
from gank.models import Campaign


def readable(request: HttpRequest, pk: int) -> Campaign:
    return access.get_or_404(request.user, Campaign, pk=pk)


def joined(request: HttpRequest, pk: int) -> Campaign:
    campaign = readable(request, pk)
    if request.user.pk not in campaign.members_by_id:
        raise PermissionDenied("Only its members take part in this campaign.")
    return campaign


def narrated(request: HttpRequest, pk: int) -> Campaign:
    campaign = readable(request, pk)
    if not campaign.is_narrated_by(request.user):
        raise PermissionDenied("That is for a narrator of this campaign.")
    return campaign


def campaign_form(
    request: HttpRequest,
    campaign: Campaign,
    form: forms.BaseForm,
    service: Callable[..., Any],
    **more: Any,
) -> HttpResponse:
    """A form page for a service that takes a player and a campaign."""

    def save(data: dict[str, Any]) -> Any:
        return service(player=signed_in(request), campaign=campaign, **data)

    return form_page(request, form, save, game="gank", within=campaign, **more)
