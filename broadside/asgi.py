"""Pages run as ordinary WSGI on a few threads. Streams run beside them, with no thread each."""

from typing import Any

from a2wsgi import WSGIMiddleware

from broadside.wsgi import application as django

# isort: split
from board.live.stream import Streams  # needs the models, which the line above loads
from broadside.request_bodies import buffered

PAGE_THREADS = 4

pages: Any = WSGIMiddleware(django, workers=PAGE_THREADS)  # type: ignore[arg-type]
application = Streams(buffered(pages))
