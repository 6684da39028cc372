"""Pages for the requests that a mistake in the site's set-up spoils. Each names the mistake."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from accounts import site_settings
from accounts.middleware import Handler
from board import identity
from board.forms.recover_text import prose_in, show_unsent_text

NO_ORIGIN = (
    "Your browser sent “Origin: null”, so the site cannot tell that the form was its own. The "
    "usual cause is a proxy that adds “Referrer-Policy: no-referrer”. Whoever runs the site must "
    "take that header out, or make it “same-origin”. A browser's privacy extension can do the same."
)
NO_SCHEME = (
    "The proxy in front of this site does not send the X-Forwarded-Proto header, so the site "
    "cannot tell that you came by https. Whoever runs the site must make the proxy send it."
)
UNTRUSTED_PROXY = (
    "A proxy at {} says that you came by https, but the site has not been told to believe it. "
    "Whoever runs the site must add that address to BROADSIDE_PROXIES."
)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        host = request.META.get("HTTP_HOST", "")[:100]
        known = f"Its address is {settings.PUBLIC_URL}." if settings.PUBLIC_URL else ""
        return _page(
            "This site does not go by that name",
            f"It was asked for as “{host}”. {known} If that name is right, whoever runs the site "
            "must put it in BROADSIDE_DOMAIN, or in BROADSIDE_URL, and restart.",
            400,
        )
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        cause = "The form held over 2.5 MB of text or 1,000 fields."
    else:
        cause = "The request was not complete, or was not one that this site makes."
    return _page("That could not be read", f"{cause} Go back to find what you typed.", 400)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Shows the typed text. A form's token expires when the player signs in from another tab."""
    origin, own = request.headers.get("Origin"), f"{request.scheme}://{request.get_host()}"
    if origin in (None, own, settings.SITE_URL):
        return show_unsent_text(request, "403_csrf.html", 403)
    elsewhere = (
        f"The form was sent from {origin[:100]}, but this site’s address is {settings.SITE_URL}. "
        "If the first is right, whoever runs the site must put it in BROADSIDE_URL, and restart."
    )
    cause = NO_ORIGIN if origin == "null" else elsewhere
    return _page("Nothing was sent", cause, 403, text=prose_in(request))


def endless_redirects(get_response: Handler) -> Handler:
    """Behind a proxy that is set up wrongly, the redirect to https would go round for ever."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 301 or not settings.SECURE_SSL_REDIRECT or request.is_secure():
            return response
        said = request.headers.get("X-Forwarded-Proto")
        if said == "https":
            cause = UNTRUSTED_PROXY.format(request.META.get("REMOTE_ADDR"))
        elif said is None and "X-Forwarded-For" in request.headers:
            cause = NO_SCHEME
        else:
            return response
        return _page("This site is not set up yet", cause, 400)

    return middleware


def _page(heading: str, cause: str, status: int, text: str = "") -> HttpResponse:
    """It is rendered with no request, which may have no usable host or session."""
    context = identity.for_a_template(site_settings.last_read())
    context |= {"heading": heading, "cause": cause, "text": text}
    return HttpResponse(render_to_string("mistake.html", context), status=status)
