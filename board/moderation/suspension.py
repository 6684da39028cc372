import re

from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler
from accounts.models import User
from board import permissions
from board.forms.recover_text import show_unsent_text
from board.models import Punishment

OPEN_TO_THE_SUSPENDED = re.compile(r"/(accounts|rulings|preview|unsubscribe|posts/\d+/delete)/")


def suspension(get_response: Handler) -> Handler:
    """Refuse every POST by a suspended player, apart from those in OPEN_TO_THE_SUSPENDED."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (
            request.method == "POST"
            and not OPEN_TO_THE_SUSPENDED.match(request.path)
            and isinstance(request.user, User)
            and (found := permissions.in_force(request.user, Punishment.Kind.SUSPENSION))
        ):
            return show_unsent_text(request, "403.html", 403, exception=found[0].effect)
        return get_response(request)

    return middleware
