"""Counting a request's queries, and leaving the site as it was."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction
from django.test import Client, TestCase

from board.models import Heartbeat
from board.time import now


def facts() -> dict[str, Any]:
    """What `benchmarks.fill` printed."""
    return json.loads(sys.argv[1])


def client_of(session: str) -> Client:
    client = Client()
    client.cookies["sessionid"] = session
    return client


@dataclass
class Cost:
    queries: int = 0
    ms: float = 0


@contextmanager
def counted() -> Iterator[Cost]:
    """It includes the work that follows a commit."""

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        cost.queries += "SAVEPOINT" not in sql
        return execute(sql, *rest)

    cost, start = Cost(), time.perf_counter()
    with connection.execute_wrapper(count), TestCase.captureOnCommitCallbacks(execute=True):
        yield cost
    cost.ms = 1000 * (time.perf_counter() - start)


@contextmanager
def rolled_back() -> Iterator[None]:
    """Within it, the site seems to be served, as it is when a request comes."""
    with transaction.atomic():
        Heartbeat.objects.update_or_create(pk=1, defaults={"at": now()})
        yield
        transaction.set_rollback(True)
