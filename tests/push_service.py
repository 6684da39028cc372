"""A push service on loopback, written from RFCs 8291 and 8292 and sharing no code with the site."""

import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.peers import Webhook


def decoded(text):
    return urlsafe_b64decode(text + "==")


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class Subscriber:
    """The browser's end. `messages` holds what was rightly signed, and could be decrypted."""

    def __init__(self, endpoint, site_key):
        self.site_key, self.messages, self.headers = site_key, [], []
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": encoded(self._point), "auth": encoded(self._auth)}
        self.fields = {"endpoint": endpoint, **keys}

    @property
    def bodies(self):
        return [message["body"] for message in self.messages]

    def check_signature(self, authorization, origin):
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", authorization).groups()
        assert key == self.site_key
        signed, _, signature = token.rpartition(".")
        halves = (int.from_bytes(half) for half in re.findall(b"(?s).{32}", decoded(signature)))
        public_key(decoded(key)).verify(
            encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256())
        )
        header, claims = (json.loads(decoded(part)) for part in signed.split("."))
        assert (header["alg"], claims["aud"]) == ("ES256", origin)
        assert 0 < claims["exp"] - time.time() <= 24 * 3600
        assert claims["sub"].startswith(("mailto:", "https://"))

    def decrypt(self, body):
        assert len(body) <= 4096
        salt, theirs, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), public_key(theirs))
        info = b"WebPush: info\0" + self._point + theirs
        secret = HKDF(SHA256(), 32, self._auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        plain = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert plain.endswith(b"\2")
        return json.loads(plain[:-1])


class PushService(Webhook):
    """`received` holds the path of every call, whatever came of it."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass, self.status, self.subscribers = PushHandler, 201, {}
        self.url = f"http://127.0.0.1:{self.server_port}"

    def subscribe(self, site_key):
        path = f"/push/{len(self.subscribers)}"
        self.subscribers[path] = Subscriber(self.url + path, site_key)
        return self.subscribers[path]


class PushHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        service.received.append(self.path)
        subscriber = service.subscribers[self.path]
        subscriber.check_signature(self.headers["Authorization"], service.url)
        assert self.headers["Content-Encoding"] == "aes128gcm"
        assert self.headers["TTL"].isdigit()
        if service.status == 201:
            subscriber.headers.append(self.headers)
            subscriber.messages.append(subscriber.decrypt(body))
        self.send_response(service.status)
        for name, value in service.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(service.body)

    def log_message(self, *_):
        pass
