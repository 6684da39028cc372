"""A stub of the NationStates API, served on the loopback interface."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from PIL import Image

from tests.jimothy.rmb.pastes import as_xml

SVG_FLAG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 2"><path d="M0 0h3v2H0"/></svg>'


class Stub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.codes, self.headers = [], {"good-code"}, {}
        self.forces, self.dbid, self.flag, self.region = "10200.00", "7", "", "Jimothy"
        self.reply = None  # a status and a body, or "hang", in place of the usual answer
        self.released = threading.Event()
        self.rmb = []

    def post(self, nation, text):
        """Adds a post to the RMB. Change the returned object to edit or suppress it."""
        number = 5000 + 7 * len(self.rmb)
        at = int(time.time())
        self.rmb.append(SimpleNamespace(id=number, nation=nation, text=text, at=at, status=0))
        return self.rmb[-1]

    def messages(self, query):
        limit, start = int(query.get("limit", 10)), int(query.get("fromid", 0))
        page = [it for it in self.rmb if it.id >= start][:limit] if start else self.rmb[-limit:]
        return as_xml(page).encode()

    def answer(self, query):
        if query.get("q") == "messages":
            return self.messages(query)
        if "checksum" in query and query["checksum"] not in self.codes:
            return b"0\n"
        self.codes.discard(query.get("checksum"))
        return (
            f"<NATION><MOTTO>New</MOTTO><FULLNAME>The Duch&eacute; of Ice&#146;s Edge</FULLNAME>"
            f"<REGION>{self.region}</REGION><DBID>{self.dbid}</DBID>"
            f"<FLAG>{self.flag and f'{self.url}/{self.flag}'}</FLAG>"
            f"{'<VERIFY>1</VERIFY>' * ('checksum' in query)}"
            f'<CENSUS><SCALE id="1"><SCORE>5</SCORE></SCALE>'
            f'<SCALE id="46"><SCORE>{self.forces}</SCORE></SCALE></CENSUS></NATION>\n'
        ).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stub, query = self.server, dict(parse_qsl(urlsplit(self.path).query))
        if self.path.endswith(".png"):
            picture = BytesIO()
            Image.new("RGB", (60, 40), "#00ff00").save(picture, "PNG")
            return self.send(200, picture.getvalue())
        if self.path.endswith(".svg"):
            return self.send(200, SVG_FLAG)
        stub.requests.append(query | {"agent": self.headers["User-Agent"]})
        if stub.reply == "hang":
            return stub.released.wait()
        return self.send(*stub.reply or (200, stub.answer(query)))

    def send(self, status, body):
        self.send_response(status)
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
