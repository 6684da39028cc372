"""Prints how many queries a Django site makes for a page that it has served before.

Run as `python -m benchmarks.queries SESSION PATH`, in the environment of the site.
"""

import sys

import django
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext


def count(session: str, path: str) -> int:
    client = Client(headers={"host": "127.0.0.1"})
    client.cookies["sessionid"] = session
    client.get(path)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries)


if __name__ == "__main__":
    django.setup()
    print(count(*sys.argv[1:]))
