from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from board.forms import idempotency


@never_cache
@require_safe
def draft(request: HttpRequest, token: str) -> HttpResponse:
    """Tells drafts.js whether a draft has been posted, so that it can discard the draft."""
    return JsonResponse({"posted": idempotency.was_posted(token)})
