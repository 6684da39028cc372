from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from board import access
from board.models import Picture
from board.web import faces, once


@require_safe
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    data, row = get_object_or_404(Picture, pk=pk).data, access.row_with_picture(pk)
    if row and not access.may_see(request.user, row):
        raise Http404
    response = HttpResponse(data, "image/webp")
    patch_cache_control(response, **{"private" if row else "public": True}, max_age=7 * 24 * 3600)
    return response


@never_cache
@require_safe
def draft(request: HttpRequest, token: str) -> HttpResponse:
    """A browser keeps a draft until it hears here that the draft was posted."""
    return JsonResponse({"posted": once.was_posted(token)})


@require_safe
@cache_control(public=True, max_age=30 * 24 * 3600)
def face(request: HttpRequest, kind: str, seed: int) -> HttpResponse:
    if kind not in faces.KINDS:
        raise Http404
    return HttpResponse(faces.KINDS[kind](seed), "image/svg+xml")


@require_safe
@cache_control(public=True, max_age=30 * 24 * 3600)
def face_png(request: HttpRequest, kind: str, seed: int) -> HttpResponse:
    if kind not in faces.KINDS:
        raise Http404
    return HttpResponse(faces.png(kind, seed), "image/png")
