"""Prints how many queries a Django site makes for a page read before, with nothing cached.

Run as `python -m benchmarks.queries SESSION PATH`, in the environment of the site.
"""

import sys

import django
from django.core.cache import caches
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext


def empty_the_caches() -> None:
    for cache in caches.all(initialized_only=True):
        cache.clear()
    for ours in {"board.threads.page_cache", "board.site_cache"} & sys.modules.keys():
        sys.modules[ours].clear()


def count(session: str, path: str) -> int:
    client = Client(headers={"host": "127.0.0.1"})
    client.cookies["sessionid"] = session
    client.get(path)
    empty_the_caches()
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries)


if __name__ == "__main__":
    django.setup()
    print(count(*sys.argv[1:]))
