from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from accounts.models import signed_in
from board.forms.pages import button_press


def service_button(
    request: HttpRequest, service: Callable[..., object], then: Any, done: str, **arguments: Any
) -> HttpResponse:
    """Call a service as the signed-in player, and redirect to `then` with the message `done`."""

    def act() -> str:
        service(player=signed_in(request), **arguments)
        return done

    return button_press(request, act, then)
