from django import template
from django.http import HttpRequest

from board import inbox
from jimothy.models import War
from jimothy.rules.damage import written
from jimothy.services import declarations
from jimothy.services.standing import ACKNOWLEDGE

register = template.Library()
register.filter(written)


@register.inclusion_tag("jimothy/_banners.html")
def declaration_banners(request: HttpRequest) -> dict[str, object]:
    """Showing the banner is the proof that it was seen, so the two happen in one place."""
    seats = [seat for seat in inbox.waiting(request) if seat.prompt == ACKNOWLEDGE]
    if not seats:
        return {}
    wars = War.objects.filter(pk__in=[seat.match_id for seat in seats]).select_related("thread")
    if _asked_for_by_a_person(request):
        for war in wars.filter(seen_at=None):
            declarations.mark_seen(war.pk, "The banner was on a page that its owner opened.")
    return {"wars": wars}


def _asked_for_by_a_person(request: HttpRequest) -> bool:
    """Browsers label what they fetch unasked: refreshes, pictures, frames and prefetches."""
    headers = request.headers
    return (
        request.method != "HEAD"
        and headers.get("Sec-Fetch-Dest", "document") == "document"
        and not any(name in headers for name in ("HX-Request", "Sec-Purpose", "Purpose"))
    )
