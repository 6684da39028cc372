from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import Model
from django.http import HttpRequest

from board.referee import Refusal


def for_each(
    model_admin: admin.ModelAdmin[Any],
    request: HttpRequest,
    chosen: Iterable[Model],
    done: object,
    service: Callable[..., object],
    keyword: str,
    **arguments: Any,
) -> None:
    """Call a moderator's service on each chosen row, and report how each went."""
    for row in chosen:
        try:
            service(moderator=request.user, **{keyword: row}, **arguments)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            model_admin.log_change(request, row, str(done))
            messages.success(request, f"{row}: {done}.")
