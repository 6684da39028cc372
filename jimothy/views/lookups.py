"""For the name in an address: the player's own nation, or the page for one that is not here."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from jimothy.models import Nation
from jimothy.nationstates import names


def own_nation(request: HttpRequest, slug: str) -> Nation:
    nation = get_object_or_404(Nation, slug=slug)
    if nation.owner != request.user:
        raise PermissionDenied(f"{nation} is not your nation.")
    return nation


def unknown(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    """Posts link to nations and regions that may never have come here."""
    context = {"kind": kind, "id": names.to_id(slug), "name": slug.replace("_", " ").title()}
    return render(request, "jimothy/unknown.html", context, status=404)
