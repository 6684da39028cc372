from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

# The last is a backup, which keeps its Content-Length so that a browser can show its progress.
NOT_COMPRESSED = ("image/png", "image/webp", "font/", "application/octet-stream")


class GZip(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Type", "").startswith(NOT_COMPRESSED):
            return response
        return super().process_response(request, response)
