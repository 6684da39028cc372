"""The shape that every small form page shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from board.referee import NotAllowed, Refusal

F = TypeVar("F", bound=forms.BaseForm)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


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
    template: str = "form_page.html",
    **context: Any,
) -> HttpResponse:
    """`save` calls a service with the cleaned data, and returns where to go next."""
    if form.is_valid() and "preview" not in request.POST:
        with attempt(form):
            return saved(request, save(form.cleaned_data))
    return render(request, template, {"form": form, **context})


def saved(request: HttpRequest, then: Any) -> HttpResponse:
    """The cookie tells the browser that its draft for this page is safe to forget."""
    response = redirect(then)
    if "text" in request.POST:
        response.set_cookie("saved", quote(request.path, safe=""), max_age=60, samesite="Lax")
    return response


def button_press(request: HttpRequest, act: Callable[[], str], then: Any) -> HttpResponse:
    """For a form with nothing typed in it. `act` calls a service and says what was done."""
    try:
        messages.success(request, act())
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from refusal
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(then)


def go_to(request: HttpRequest, start: Callable[[], Any], otherwise: Any) -> HttpResponse:
    """For a button that starts something, and leads to it."""
    try:
        return redirect(start())
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(otherwise)
