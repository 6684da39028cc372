"""Reads a request's body before a page sees it, so that a slow sender holds no page thread."""

from tempfile import SpooledTemporaryFile

from django.template.loader import render_to_string

from accounts import site_settings
from board import identity
from board.images import resize
from board.live.stream import Application, Message, Receive, Send, refuse
from broadside.server.pages import Pages

# Larger than the limit on a picture, so that the form can refuse one and keep the typed text.
LARGEST_MB = 40
LARGEST = LARGEST_MB * 1024 * 1024
CHUNK = 256 * 1024
TOO_LARGE = (
    f"A request is at most {LARGEST_MB} MB, and a picture at most {resize.LARGEST_MB} MB. "
    "Go back in your browser to find what you typed."
)


def buffered(pages: Pages) -> Application:
    async def application(scope: Message, receive: Receive, send: Send) -> None:
        if int(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST:
            return await _too_large(send)
        with SpooledTemporaryFile(CHUNK) as body:
            message: Message = {"more_body": True}
            while message.get("more_body"):
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body.write(message["body"])
                if body.tell() > LARGEST:
                    return await _too_large(send)
            body.seek(0)
            await pages(scope, body, receive, send)
        return None

    return application


async def _too_large(send: Send) -> None:
    context = identity.for_a_template(site_settings.last_read())
    page = render_to_string("413.html", context | {"limits": TOO_LARGE})
    await refuse(send, 413, page, "text/html")
