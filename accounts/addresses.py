"""The address of a named route. A `reverse` per link would slow a page by up to a seventh."""

from functools import lru_cache

from django.urls import reverse

ANY_ID = 987654321


def url(name: str, *args: object) -> str:
    """A route that ends with an id is reversed only once for all ids."""
    if args and type(args[-1]) is int and args[-1] >= 0:
        return str(args[-1]).join(
            _reversed(name, *map(str, args[:-1]), str(ANY_ID)).rsplit(str(ANY_ID), 1)
        )
    return _reversed(name, *map(str, args))


@lru_cache(maxsize=10_000)
def _reversed(name: str, *args: str) -> str:
    return reverse(name, args=args)
