from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler
from accounts.models import User
from board import access
from board.models import Punishment
from board.web.handing_back import hand_back

OPEN_TO_THE_SUSPENDED = ("/accounts/", "/rulings/", "/preview/", "/unsubscribe/")


def suspension(get_response: Handler) -> Handler:
    """One gate for every write, so that no page can forget it. Appeals still get through."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (
            request.method == "POST"
            and not request.path.startswith(OPEN_TO_THE_SUSPENDED)
            and isinstance(request.user, User)
            and (found := access.in_force(request.user, Punishment.Kind.SUSPENSION))
        ):
            return hand_back(request, "403.html", 403, exception=found[0].effect)
        return get_response(request)

    return middleware
