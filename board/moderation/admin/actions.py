from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import Model
from django.http import HttpRequest

from board.referee import Refusal


def row_action(
    label: str, done: str, service: Callable[..., object], row_as: str, **more: Any
) -> Any:
    """An action that calls a moderator's service on each chosen row, and reports how each went."""

    @admin.action(description=label, permissions=["view"])
    def action(page: admin.ModelAdmin[Any], request: HttpRequest, chosen: Iterable[Model]) -> None:
        for row in chosen:
            try:
                service(moderator=request.user, **{row_as: row}, **more)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            else:
                page.log_change(request, row, done)
                messages.success(request, f"{row}: {done}.")

    return action
