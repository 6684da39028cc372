"""One page of a long list."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet


def paginate(
    rows: QuerySet[Any, Any], per_page: int, number: str | None, *, links_to_last: bool = True
) -> Page[Any]:
    """As `Paginator.get_page`, but the first page counts the rows only to link to the last."""
    paginator = Paginator(rows, per_page)
    if number:
        return paginator.get_page(number)
    first = list(rows[: per_page + 1])
    if len(first) > per_page and links_to_last:
        return Page(first[:per_page], 1, paginator)
    return Paginator(first, per_page).page(1)
