from django.conf import settings
from django.http import HttpRequest

from accounts.models import User
from board.models import Seat


def site(request: HttpRequest) -> dict[str, object]:
    return {"site_name": settings.SITE_NAME, "sends_mail": settings.SENDS_MAIL}


def waiting_seats(request: HttpRequest) -> list[Seat]:
    """Several parts of a page want these, so they are fetched once a request."""
    if not isinstance(request.user, User):
        return []
    if "waiting_seats" not in vars(request):
        vars(request)["waiting_seats"] = list(Seat.objects.waiting_on(request.user))
    seats: list[Seat] = vars(request)["waiting_seats"]
    return seats
