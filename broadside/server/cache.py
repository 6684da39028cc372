from typing import Any

from django.core.cache.backends import db
from django.db import OperationalError

TRIES = 3  # another process may have held the key, and let it go since


class DatabaseCache(db.DatabaseCache):
    def add(self, key: Any, *args: Any, **kwargs: Any) -> bool:
        """Raises if the write fails. Django returns False, which a rate limit reads as "refuse"."""
        for _ in range(TRIES):
            if super().add(key, *args, **kwargs):
                return True
            if self.get(key) is not None:  # which also deletes one that has just expired
                return False
        raise OperationalError("The cache table takes no writes.")
