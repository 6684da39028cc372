"""The other ends of what the site sends: a real mail server and a webhook, on loopback."""

import email
import email.policy
import json
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from aiosmtpd.controller import Controller

from tests.server import free_port


class MailServer:
    def __init__(self, **options):
        self.port, self.received, self.refusal = free_port(), [], None
        self.raw, self._options = [], options
        self.url = f"smtp://127.0.0.1:{self.port}"

    def __enter__(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **self._options)
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.refusal and (reply := self.refusal(envelope)):
            return reply
        self.raw.append(envelope.content)
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"

    def subjects(self, name):
        theirs = [each for each in self.received if each["To"] == f"{name}@example.com"]
        return [each["Subject"].strip() for each in theirs]


class Webhook(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), WebhookHandler)
        self.url, self.received, self.status = f"http://127.0.0.1:{self.server_port}/hook", [], 204
        self.body, self.headers, self.paths = b"", {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class WebhookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        is_json = "json" in self.headers["Content-Type"]
        self.server.received.append(json.loads(body) if is_json else body)
        self.do_GET()

    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_response(self.server.status)
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


class Silence:
    """A service that takes each call, and never answers."""

    def __enter__(self):
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._socket.getsockname()[1]}"
        return self

    def __exit__(self, *_):
        self._socket.close()

    def is_called(self):
        return bool(select.select([self._socket], [], [], 0)[0])
