"""One page of a long list."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet


def paginate(rows: QuerySet[Any, Any], per_page: int, number: str | None) -> Page[Any]:
    """As `Paginator.get_page`. A list that fits on one page needs no query to count it."""
    paginator = Paginator(rows, per_page)
    if number:
        return paginator.get_page(number)
    first = list(rows[: per_page + 1])
    if len(first) <= per_page:
        return Paginator(first, per_page).page(1)
    return Page(first[:per_page], 1, paginator)
