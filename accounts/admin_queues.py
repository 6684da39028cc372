"""The lists of what waits for a moderator, which each model's admin declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db.models import Count, QuerySet, Window

if TYPE_CHECKING:
    from accounts.models import User

QUEUE_LENGTH = 15

Narrow = Callable[["User", QuerySet[Any]], QuerySet[Any]]


@dataclass(frozen=True)
class Queue:
    """`rows` is built once, at import, so it must depend on no moderator, time or setting.

    `narrow` adds those conditions. It runs only if there are rows.
    """

    title: str
    rows: QuerySet[Any]
    narrow: Narrow | None = None
    is_urgent: bool = False  # if so, it is listed first

    def first_rows(self, moderator: "User") -> list[Any]:
        """Each has the number of rows in the whole queue as `queue_count`."""
        rows = self.narrow(moderator, self.rows) if self.narrow else self.rows
        return list(rows.annotate(queue_count=Window(Count("pk")))[:QUEUE_LENGTH])


def not_their_own(player: str) -> Narrow:
    """Leaves out an officer's own requests. `player` is the lookup from a row to who asked."""

    def narrow(moderator: "User", rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows if moderator.is_governor else rows.exclude(**{player: moderator})

    return narrow
