from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.middleware import Handler
from accounts.models import User
from board import restrictions
from board.models import Punishment

OPEN_TO_THE_SUSPENDED = ("/accounts/", "/rulings/", "/preview/", "/unsubscribe/")


def suspension(get_response: Handler) -> Handler:
    """One gate for every write, so that no page can forget it. Appeals still get through."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (
            request.method == "POST"
            and not request.path.startswith(OPEN_TO_THE_SUSPENDED)
            and isinstance(request.user, User)
            and (found := restrictions.in_force(request.user, Punishment.Kind.SUSPENSION))
        ):
            context = {"exception": found[0].effect, "text": request.POST.get("text")}
            return render(request, "403.html", context, status=403)
        return get_response(request)

    return middleware
