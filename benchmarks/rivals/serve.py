"""Serves a rival on the port given, with the server that Broadside uses."""

import sys
from io import BytesIO
from typing import Any

import uvicorn
from django.core.wsgi import get_wsgi_application

from broadside.server.pages import Pages

pages = Pages(get_wsgi_application())


async def application(scope: Any, receive: Any, send: Any) -> None:
    body, message = b"", {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        body += message["body"]
    await pages(scope, BytesIO(body), receive, send)


if __name__ == "__main__":
    uvicorn.run(application, port=int(sys.argv[1]), log_level="warning", lifespan="off")
