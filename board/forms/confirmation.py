"""Confirmation pages. The action is run and rolled back, to show its real effects."""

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
    stamp: str  # a hash of the effects, which the confirming request must send back


def dry_run(act: Callable[[], Any], facts: Facts, terms: object = None) -> DryRun:
    """Runs `act` and compares `facts` before and after. The caller rolls the transaction back.

    A fact whose name starts with "_" counts in the stamp but is not shown. Text after a NUL in a
    name is not shown either, so two facts can have the same label.
    """
    before = facts()
    result = act()
    after = facts()
    effects = [
        (name.partition("\0")[0], _in_words(before.get(name)), _in_words(after.get(name)))
        for name in {**before, **after}
        if after.get(name) != before.get(name) and not name.startswith("_")
    ]
    stamp = hashlib.sha256(repr((terms, before, effects)).encode()).hexdigest()
    return DryRun(result, effects, stamp)


def _in_words(fact: object) -> object:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return "–" if fact is None else fact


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
    """`act` calls a service and returns a redirect target. "No" leads to `back`, or the form."""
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
