"""Sending avatars and post images to the readers who may see them."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response, patch_cache_control, set_response_etag
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from board import access
from board.images import default_avatars
from board.models import Picture, PostImage

PICTURES_KEPT_FOR = 300  # seconds for which a cache may still show a removed picture


@require_safe
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    picture = get_object_or_404(Picture, pk=pk)
    if (response := picture_response(request, picture, picture.data)) is None:
        raise Http404
    return response


def picture_response(
    request: HttpRequest, picture: Picture | PostImage, data: bytes | memoryview
) -> HttpResponse | None:
    """None if the reader may not see it. A public picture is sent without reading the session."""
    is_public = access.may_see_picture(None, picture)
    if not (is_public or access.may_see_picture(request.user, picture)):
        return None
    response = HttpResponse(data, "image/webp")
    scope = "public" if is_public else "private"
    patch_cache_control(response, **{scope: True}, max_age=PICTURES_KEPT_FOR)
    set_response_etag(response)
    return get_conditional_response(request, response["ETag"], response=response) or response


@require_safe
@cache_control(public=True, max_age=30 * 24 * 3600)
def avatar(request: HttpRequest, kind: str, seed: int, as_png: bool = False) -> HttpResponse:
    if kind not in default_avatars.KINDS:
        raise Http404
    if as_png:
        return HttpResponse(default_avatars.png(kind, seed), "image/png")
    return HttpResponse(default_avatars.KINDS[kind](seed), "image/svg+xml")
