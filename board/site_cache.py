"""Results that are slow to work out and the same for every reader, such as standings.

Each process keeps its own, for the rest of the minute or until the site's version changes. A post
or an ordinary turn leaves that version alone. It changes whenever `stored_tasks` expire, which
covers sheets, results, campaigns and rulings. Anything else that is cached here calls `expire`.
"""

import secrets
import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache
from django.db.models import Subquery

from board import jobs
from board.models import SiteVersion
from board.time import now

MOST_RESULTS = 200
MOST_BYTES_OF_EMBEDS = 16 * 1024 * 1024
VERSIONS = SiteVersion.objects.values_list("number", flat=True)
VERSION = Subquery(VERSIONS, output_field=SiteVersion._meta.get_field("number"))  # to save a query

T = TypeVar("T")

_kept: LRUCache[Hashable, tuple[object, Any]] = LRUCache(MOST_RESULTS)
# Apart, so that a crawler who asks for every picture and frame evicts no costly result.
_embeds: LRUCache[Hashable, tuple[object, Any]] = LRUCache(
    MOST_BYTES_OF_EMBEDS, lambda kept: sys.getsizeof(kept[1])
)
_lock = threading.Lock()


def cached(key: Hashable, work_out: Callable[[], T], version: object = ...) -> T:
    """Threads share the result, so never change it. A caller may give `version` itself."""
    if version is ...:
        version = next(iter(VERSIONS.all()), None)
    good_for = version, now().timestamp() // 60
    with _lock:
        kept = _kept.get(key) or _embeds.get(key)
    if kept is None or kept[0] != good_for:
        kept = good_for, work_out()
        with _lock:
            (_embeds if isinstance(kept[1], str | bytes) else _kept)[key] = kept
    result: T = kept[1]
    return result


def expire() -> None:
    jobs.after_commit("change_site_version")


@jobs.register("change_site_version")
def change_version() -> None:
    row = SiteVersion(pk=1, number=secrets.randbits(62))
    SiteVersion.objects.bulk_create(
        [row], update_conflicts=True, update_fields=["number"], unique_fields=["id"]
    )


def clear() -> None:
    with _lock:
        _kept.clear()
        _embeds.clear()
