"""Runs a WSGI application in short steps, so that a slow reader holds no thread between them."""

import time
from collections.abc import Iterable, Iterator
from contextvars import copy_context
from typing import Any
from wsgiref.types import WSGIApplication

from broadside.server.frame_stack import in_one_block

BYTES_A_STEP = 256 * 1024
SECONDS_A_STEP = 0.01


class Reply:
    """Any thread may take the next step, so a streamed view must keep no cursor open."""

    def __init__(self, application: WSGIApplication, environ: dict[str, Any]) -> None:
        self.application, self.environ = application, environ
        self.status, self.is_whole = 0, False
        self.headers: list[tuple[bytes, bytes]] = []
        self.seconds = 0.0  # of the processor, in the last step
        self._context = copy_context()
        self._body: Iterable[bytes] = ()
        self._chunks: Iterator[bytes] | None = None

    def step(self) -> bytes:
        """The first runs the view. For most replies it is also the last."""
        start = time.thread_time()
        try:
            return self._context.run(in_one_block, self._read)
        finally:
            self.seconds = time.thread_time() - start

    def close(self) -> None:
        self.is_whole = True
        getattr(self._body, "close", lambda: None)()

    def _read(self) -> bytes:
        if self._chunks is None:
            self._body = self.application(self.environ, self._start)
            self._chunks = iter(self._body)
        part, until = bytearray(), time.monotonic() + SECONDS_A_STEP
        for chunk in self._chunks:
            part += chunk
            if len(part) >= BYTES_A_STEP or time.monotonic() > until:
                break
        else:
            self.close()
        return bytes(part)

    def _start(self, status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        self.status = int(status[:3])
        self.headers = [
            (name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers
        ]
