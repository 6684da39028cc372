from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from board.models import Picture


@require_safe
@cache_control(public=True, max_age=7 * 24 * 3600)
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(get_object_or_404(Picture, pk=pk).data, "image/webp")
