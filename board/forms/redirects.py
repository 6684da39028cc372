from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler


def redirect_as_a_header(get_response: Handler) -> Handler:
    """Lets a script see where a form leads without loading that page, which `fetch` cannot do."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 302 and request.headers.get("Prefer") == "return=minimal":
            response.status_code = 204
        return response

    return middleware
