"""A visitor's paste, kept while they sign in."""

import secrets
from collections.abc import Mapping

from django.core.cache import cache

KEPT_FOR = 3600  # seconds


def keep(fields: Mapping[str, object]) -> str:
    """Returns the token that gets it back."""
    token = secrets.token_hex(12)
    cache.set(_slot(token), {token: dict(fields)}, KEPT_FOR)
    return token


def kept(token: str) -> dict[str, object] | None:
    found: dict[str, dict[str, object]] = cache.get(_slot(token), {})
    return found.get(token)


def _slot(token: str) -> str:
    """One of 256 cache keys, so that visitors cannot fill the disk."""
    return f"message-board:paste:{token[:2].encode().hex()}"
