"""Addresses that a page needs by the dozen, for which `reverse` is too slow."""

from functools import cache

from django.urls import reverse

MARK = "987654321"  # passes for a number and for a slug


def address_of(route: str, key: int | str) -> str:
    """`key` is a number or a slug, and is neither checked nor escaped."""
    return _with_a_mark(route).replace(MARK, str(key))


@cache
def _with_a_mark(route: str) -> str:
    return reverse(route, args=[MARK])
