import hashlib
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class FingerprintedStorage(StaticFilesStorage):
    """Puts a file's hash in its address, so it can be cached long with no collectstatic step."""

    def url(self, name: str | None) -> str:
        return super().url(name) if settings.DEBUG else _fingerprinted(name or "")


@lru_cache
def _fingerprinted(name: str) -> str:
    url, path = StaticFilesStorage().url(name), Path(finders.find(name) or "")
    if not path.is_file():
        return url
    return f"{url}?v={hashlib.sha256(path.read_bytes()).hexdigest()[:10]}"
