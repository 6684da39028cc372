from django.conf import settings
from django.http import HttpRequest

from accounts.models import User, signed_in
from board import restrictions
from board.models import Seat


def site(request: HttpRequest) -> dict[str, object]:
    player = request.user if isinstance(getattr(request, "user", None), User) else None
    return {
        "site_name": settings.SITE_NAME,
        "site_url": settings.SITE_URL,
        "sends_mail": settings.SENDS_MAIL,
        "linked": bool(settings.NATIONSTATES_CONTACT),
        "punishments": restrictions.in_force(signed_in(request)) if player else [],
    }


def waiting_seats(request: HttpRequest) -> list[Seat]:
    """Several parts of a page want these, so they are fetched once a request."""
    if not isinstance(request.user, User):
        return []
    if "waiting_seats" not in vars(request):
        vars(request)["waiting_seats"] = list(Seat.objects.waiting_on(request.user))
    seats: list[Seat] = vars(request)["waiting_seats"]
    return seats
