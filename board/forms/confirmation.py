"""What cannot be undone asks first. To show its effects truly, it is done and rolled back."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from board.forms import idempotency

NOT_SENT_ON = ("csrfmiddlewaretoken", idempotency.TOKEN, "stamp")


Facts = Callable[[], Mapping[str, object]]


@dataclass(frozen=True)
class DryRun:
    result: Any
    effects: list[tuple[str, object, object]]  # what, as it is now, and as it will be
    stamp: str  # a confirmation sends it back, to prove that it saw these very effects


def dry_run(act: Callable[[], Any], facts: Facts, terms: object = None) -> DryRun:
    """The caller opens a transaction, and rolls it back unless the stamp has been confirmed.

    A fact whose name starts with _ is part of the stamp, but is not shown. Nor is what
    follows a NUL in a name, which tells apart two that read alike.
    """
    before = facts()
    result = act()
    after = facts()
    effects = [
        (name.partition("\0")[0], before.get(name, "–"), after.get(name, "–"))
        for name in {**before, **after}
        if after.get(name) != before.get(name) and not name.startswith("_")
    ]
    stamp = hashlib.sha256(repr((terms, before, effects)).encode()).hexdigest()
    return DryRun(result, effects, stamp)


@dataclass(frozen=True)
class Question:
    words: str
    facts: Facts
    game: str
    warning: str = "This cannot be undone."
    done: str = ""


def ask_first(
    request: HttpRequest, question: Question, act: Callable[[], Any], back: str = ""
) -> HttpResponse:
    """`act` calls a service and returns where to go next. With no `back`, No reopens the form."""
    with transaction.atomic():
        tried = dry_run(act, question.facts)
        if request.POST.get("stamp") == tried.stamp:
            messages.success(request, question.done)  # an empty one is dropped
            return redirect(tried.result)
        transaction.set_rollback(True)
    fields = (each for each in request.POST.lists() if each[0] not in NOT_SENT_ON)
    context = {
        "question": question,
        "effects": tried.effects,
        "stamp": tried.stamp,
        "changed": "stamp" in request.POST,
        "sent": [(name, value) for name, values in fields for value in values],
        "back": back,
    }
    return render(request, "confirm.html", context)
