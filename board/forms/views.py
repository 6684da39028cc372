from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from board.forms import idempotency


@never_cache
@require_safe
def draft(request: HttpRequest, token: str) -> HttpResponse:
    """A browser keeps a draft until it hears here that the draft was posted."""
    return JsonResponse({"posted": idempotency.was_posted(token)})
