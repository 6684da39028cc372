from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from board.rate_limits import TooOften

View = Callable[[HttpRequest], HttpResponseBase]


def refused_if_too_often(view: View) -> View:
    """For a page with no form to show the refusal on. Reloading it later repeats the request."""

    @wraps(view)
    def limited(request: HttpRequest) -> HttpResponseBase:
        try:
            return view(request)
        except TooOften as refusal:
            return render(request, "429.html", {"refusal": refusal}, status=429)

    return limited
