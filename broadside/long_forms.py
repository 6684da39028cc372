"""Reads a long form in compiled code.

A letter outside ASCII arrives as up to four percent signs, and Python decodes each by itself.
A post in Japanese would cost several times what one in English does.
"""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.datastructures import MultiValueDict
from pydantic import AnyUrl

from accounts.middleware import Handler

AS_BROWSERS_SEND = re.compile(rb"[\w%+&=.*~-]*+")  # anything else is left to Django


def long_forms(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and _is_plain(request):
            form = QueryDict(mutable=True)
            for name, value in AnyUrl(f"form:?{request.body.decode()}").query_params():
                form.appendlist(name, value)
            form._mutable = False
            vars(request).update(_post=form, _files=MultiValueDict())
        return get_response(request)

    return middleware


def _is_plain(request: HttpRequest) -> bool:
    return (
        request.content_type == "application/x-www-form-urlencoded"
        and request.body.count(b"&") < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        and bool(AS_BROWSERS_SEND.fullmatch(request.body))
    )
