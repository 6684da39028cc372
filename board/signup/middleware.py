from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler
from accounts.models import User
from board.forms.recover_text import show_unsent_text

V = TypeVar("V", bound=Callable[..., HttpResponse])
ALWAYS_OPEN = ("/accounts/", "/invitations/", "/unsubscribe/")
WHY = {
    User.Status.WAITING: "An officer has yet to let you in. Until then you can only read.",
    User.Status.DECLINED: "An officer has declined your account, so you can only read.",
}


def open_to_applicants(view: V) -> V:
    """Marks a view that can get a waiting account admitted."""
    view.is_open_to_applicants = True  # type: ignore[attr-defined]
    return view


class ReadOnlyUntilAdmitted:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_: object) -> HttpResponse | None:
        if request.method != "POST" or request.path.startswith(ALWAYS_OPEN):
            return None
        if not isinstance(player := request.user, User) or player.is_admitted:
            return None
        if player.status == User.Status.WAITING and hasattr(view, "is_open_to_applicants"):
            return None
        return show_unsent_text(request, "403.html", 403, exception=WHY[User.Status(player.status)])
