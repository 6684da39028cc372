"""One page of a list whose rows are slow to count."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet


def paginate(rows: QuerySet[Any, Any], per_page: int, number: str | None) -> Page[Any]:
    """As `Paginator.get_page`, but the first page needs no count, and links only to the second."""
    if number:
        return Paginator(rows, per_page).get_page(number)
    return Paginator(list(rows[: per_page + 1]), per_page).page(1)
