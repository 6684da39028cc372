"""Gzip at its fastest level. Django's own level takes six times as long, to save a tenth."""

import secrets
from gzip import GzipFile
from io import BytesIO

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

# The last is a backup, which keeps its Content-Length so that a browser can show its progress.
NOT_COMPRESSED = ("image/png", "image/webp", "font/", "application/octet-stream")
SMALL = 4000  # bytes, for which the level makes little difference


class GZip(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Type", "").startswith(NOT_COMPRESSED):
            return response
        if not (isinstance(response, HttpResponse) and _is_a_large_page(response)):
            return super().process_response(request, response)
        patch_vary_headers(response, ["Accept-Encoding"])
        if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            # A name of random length hides the true size from a BREACH attack, as Django's does.
            name, packed = "a" * secrets.randbelow(self.max_random_bytes), BytesIO()
            with GzipFile(name, "wb", compresslevel=1, fileobj=packed, mtime=0) as file:
                file.write(response.content)
            response.content = packed.getvalue()
            response["Content-Encoding"], response["Content-Length"] = "gzip", packed.tell()
        return response


def _is_a_large_page(response: HttpResponse) -> bool:
    return len(response.content) > SMALL and not response.has_header("ETag")
