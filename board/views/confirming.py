"""What cannot be undone shows its effects, and asks first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from board import once
from board.rehearsal import Facts, rehearse

NOT_SENT_ON = ("csrfmiddlewaretoken", once.TOKEN, "stamp")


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
    """`act` calls a service and returns where to go next. With no `back`, No reopens the form.

    A program, which sends no one-time token, is not asked.
    """
    with transaction.atomic():
        tried = rehearse(act, question.facts)
        if once.TOKEN not in request.POST or request.POST.get("stamp") == tried.stamp:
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
