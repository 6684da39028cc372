"""Helpers for views whose URL has the slug of a nation or a region."""

from collections.abc import Callable
from functools import wraps

from django.core.exceptions import PermissionDenied
from django.db.models import Exists
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render

from board.embeds.frames import ANY_ORIGIN
from jimothy.models import FormerName, Nation
from jimothy.nationstates import names


def own_nation(request: HttpRequest, slug: str) -> Nation:
    nation = get_object_or_404(Nation, slug=slug)
    if nation.owner != request.user:
        raise PermissionDenied(f"{nation} is not your nation.")
    return nation


def unknown(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    """A 404 page that links to NationStates, since posts may tag any nation or region."""
    context = {"kind": kind, "id": names.to_id(slug), "name": names.from_id(slug)}
    return render(request, "jimothy/nations/unknown.html", context, status=404)


def following_renames(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The redirect is not permanent, since another nation may take the old name."""

    @wraps(view)
    def redirecting(request: HttpRequest, slug: str) -> HttpResponse:
        try:
            response = view(request, slug)
        except Http404:
            if moved := _to_its_new_name(request, slug):
                return moved
            raise
        return (response.status_code == 404 and _to_its_new_name(request, slug)) or response

    return redirecting


def _to_its_new_name(request: HttpRequest, slug: str) -> HttpResponse | None:
    is_taken = Exists(Nation.objects.filter(slug=slug.lower()))
    former = FormerName.objects.filter(~is_taken, slug=slug.lower())
    for now_called in former.values_list("nation__slug", flat=True):
        path = request.get_full_path().replace(f"/nations/{slug}/", f"/nations/{now_called}/", 1)
        return HttpResponseRedirect(path, headers=ANY_ORIGIN)
    return None
