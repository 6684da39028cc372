"""Helpers for the views that show a form or handle a button."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.models import User, signed_in
from board import permissions
from board.forms.confirmation import Question, ask_first
from board.forms.fields import LinesField, published
from board.referee import NotAllowed, Refusal

F = TypeVar("F", bound=forms.BaseForm)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def next_path(request: HttpRequest) -> str | None:
    """The `next` parameter, if it is a path on this site."""
    path = request.GET.get("next", "")
    return path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else None


@contextmanager
def attempt(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which still holds all that was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def form_page(
    request: HttpRequest,
    form: F,
    save: Callable[[dict[str, Any]], Any],
    template: str | list[str] = "form_page.html",
    question: Question | None = None,
    then: Any = None,
    done: str = "",
    **context: Any,
) -> HttpResponse:
    """`save` calls a service with the cleaned data. The next page is `then`, or its result."""

    def act() -> Any:
        result = save(form.cleaned_data)
        return then or result

    saved = _saved_prose(form)
    context["based_on"] = based_on = sha256(saved.encode()).hexdigest()[:12]
    if form.is_valid() and "preview" not in request.POST:
        with attempt(form):
            if isinstance(request.user, User):
                permissions.check_may_publish(request.user, published(form))
            check_readers(request, context.get("readers", ""))
            if request.POST.get("based_on", based_on) != based_on:
                raise Refusal(
                    f"This has been changed elsewhere, and now reads “{saved}”. "
                    "Send yours again to replace that."
                )
            if question:
                return ask_first(request, question, act)
            response = redirect(act())
            messages.success(request, done)  # an empty one is dropped
            return response
    return render(request, template, {"form": form, **context})


def check_readers(request: HttpRequest, readers: str) -> None:
    """Refuses a form if its audience has changed since it was shown, as when a campaign opens."""
    if request.POST.get("readers", readers) != readers:
        raise Refusal(f"Who can read this has changed, so nothing was posted. Now: {readers}.")


def sheet_page(
    request: HttpRequest, sheet: Model, form: F, service: Callable[..., object], **more: Any
) -> HttpResponse:
    """A form page for a service that takes a player and their nation or character."""
    whose = {"player": signed_in(request), str(sheet._meta.model_name): sheet}
    more = {"game": sheet._meta.app_label, "then": sheet, **more}
    return form_page(request, form, lambda data: service(**whose, **data), **more)


def _saved_prose(form: forms.BaseForm) -> str:
    """The stored text that the form edits, to detect a change made in another tab."""
    return "\n".join(each.initial or "" for each in form if isinstance(each.field, LinesField))


def button_press(request: HttpRequest, act: Callable[[], str], then: Any) -> HttpResponse:
    """Handles a form with no fields. `act` calls a service and returns a success message."""
    with _refusal_as_a_message(request):
        messages.success(request, act())
    return redirect(then)


def service_button(
    request: HttpRequest, service: Callable[..., object], then: Any, done: str, **arguments: Any
) -> HttpResponse:
    """Call a service as the signed-in player, and redirect to `then` with the message `done`."""

    def act() -> str:
        service(player=signed_in(request), **arguments)
        return done

    return button_press(request, act, then)


def confirmed_press(
    request: HttpRequest, question: Question, act: Callable[[], object], then: Any
) -> HttpResponse:
    """Like `button_press`, with a confirmation page first."""

    def act_and_return() -> Any:
        act()
        return then

    with _refusal_as_a_message(request):
        return ask_first(request, question, act_and_return, back=resolve_url(then))
    return redirect(then)


@contextmanager
def _refusal_as_a_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from refusal
    except Refusal as refusal:
        messages.error(request, str(refusal))


def go_to(request: HttpRequest, start: Callable[[], Any], otherwise: Any) -> HttpResponse:
    """Redirects to what `start` returns, or to `otherwise` if it is refused."""
    with _refusal_as_a_message(request):
        return redirect(start())
    return redirect(otherwise)
