"""Shows a refused POST's text for copying, where the form itself cannot be shown again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.middleware import Handler

PROSE = (
    *("text", "notes", "reason", "source", "roster", "circumstance", "message", "stakes"),
    *("appearance", "biography", "pitch", "description"),
)


def prose_in(request: HttpRequest) -> str:
    return "\n\n".join(filter(None, (request.POST.get(name) for name in PROSE)))


def show_unsent_text(
    request: HttpRequest, template: str, status: int, **context: object
) -> HttpResponse:
    return render(request, template, {"text": prose_in(request), **context}, status=status)


def leads_to_sign_in(response: HttpResponse) -> bool:
    """Whether the request was turned away until its sender has signed in."""
    path, _, query = response.get("Location", "").partition("?")
    return query.startswith("next=") and path in (reverse("account_login"), reverse("admin:login"))


def expired_sign_in(get_response: Handler) -> Handler:
    """Shows the typed text in place of a redirect to sign in, if the browser keeps no draft."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method != "POST" or not leads_to_sign_in(response):
            return response
        if "HX-Request" in request.headers:  # which would swap the sign-in page into the form
            return HttpResponse(status=403)
        if prose_in(request) and "draft" not in request.POST:
            return show_unsent_text(request, "signed_out.html", 403, sign_in=response["Location"])
        return response

    return middleware
