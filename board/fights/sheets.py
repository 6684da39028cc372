"""Locking a sheet, which is a nation or a character. Lock any thread first, never after."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Manager, Model

from accounts.models import User
from board import stored_tasks
from board.referee import NotAllowed

S = TypeVar("S", bound=Model)


@contextmanager
def locked(sheet: S) -> Iterator[S]:
    """Yields the sheet, reloaded and locked. Then saves it and expires its players' tasks."""
    with transaction.atomic():
        current = type(sheet)._base_manager.select_for_update(no_key=True).get(pk=sheet.pk)
        expire_tasks = getattr(current, "expire_tasks", stored_tasks.expire)
        yield current
        current.save()
        expire_tasks()


def lock_all(sheets: Manager[S], ids: Collection[int]) -> dict[int, S]:
    """Locks in id order, so that two fights cannot deadlock."""
    return sheets.select_for_update(no_key=True).order_by("pk").in_bulk(ids)


def check_owner(player: User, sheet: Any) -> None:
    if sheet.owner_id != player.pk:
        raise NotAllowed(f"{sheet} is not your {sheet._meta.model_name}.")
