from django.conf import settings
from django.http import HttpRequest

from accounts.models import User, signed_in
from board import inbox, restrictions


def site(request: HttpRequest) -> dict[str, object]:
    player = request.user if isinstance(getattr(request, "user", None), User) else None
    return {
        "site_name": settings.SITE_NAME,
        "site_url": settings.SITE_URL,
        "sends_mail": settings.SENDS_MAIL,
        "linked": bool(settings.NATIONSTATES_CONTACT),
        "waiting": inbox.waiting(request),
        "punishments": restrictions.in_force(signed_in(request)) if player else [],
    }
