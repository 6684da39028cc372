"""For the few queries that are written as SQL, since the ORM is slow to build them."""

from collections.abc import Sequence
from typing import Any

from django.db import connection


def rows(query: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def blanks(count: int) -> str:
    """The placeholders of an `IN (…)`."""
    return ",".join(["%s"] * count)
