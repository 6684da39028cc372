"""A request budget shared by all processes, since NationStates limits each IP address."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction

from board.time import now
from jimothy.models import RequestBudget
from jimothy.nationstates.responses import Unavailable

# NationStates allows 50. Its rate-limit headers correct any drift between the two windows.
REQUESTS = 45
WINDOW = timedelta(seconds=30)
LONGEST_WAIT = 3600


@transaction.atomic
def spend() -> None:
    """Uses one request, or raises `Unavailable` if none is left. It never waits."""
    budget = _locked()
    if budget.resets_at <= now():
        budget.left, budget.resets_at = REQUESTS, now() + WINDOW
    if budget.left <= 0:
        raise Unavailable("This site has used its NationStates requests for now. Try in a minute.")
    budget.left -= 1
    budget.save()


@transaction.atomic
def obey(status: int, headers: Mapping[str, str]) -> None:
    budget = _locked()
    left, wait = _number(headers, "RateLimit-Remaining"), _number(headers, "RateLimit-Reset")
    if status == 429:
        retry = _number(headers, "Retry-After") or _number(headers, "X-Retry-After")
        left, wait = 0, retry or wait or WINDOW.seconds
    if left is not None and left <= budget.left:
        budget.left = left
        budget.resets_at = max(budget.resets_at, now() + timedelta(seconds=wait or 0))
        budget.save()


def _locked() -> RequestBudget:
    return RequestBudget.objects.select_for_update().get_or_create(pk=1)[0]


def _number(headers: Mapping[str, str], name: str) -> int | None:
    value = headers.get(name, "")
    return min(int(value), LONGEST_WAIT) if value.isdecimal() and len(value) < 10 else None
