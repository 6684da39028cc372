"""The site's own keys, and a message encrypted for one device and signed with them."""

import json
import time
from email.utils import parseaddr
from functools import lru_cache

import jwt
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from django.conf import settings
from webpush import WebPush, WebPushSubscription
from webpush.vapid import VAPID

from board.models import Device, PushKey
from board.records import Json

SECONDS_A_TOKEN_IS_USED = 6 * 3600


def site_key() -> PushKey:
    """Made on first use. If two processes race, both get the winner's."""
    if key := PushKey.objects.filter(pk=1).first():
        return key
    private, public, _ = VAPID.generate_keys()
    pair = {"private_pem": private.decode(), "public_pem": public.decode()}
    return PushKey.objects.get_or_create(pk=1, defaults=pair)[0]


def for_browsers(key: PushKey) -> str:
    return str(VAPID.get_application_server_key(load_pem_public_key(key.public_pem.encode())))


@lru_cache(64)
def _token(private_pem: str, audience: str, subject: str, expires: int) -> str:
    """A cached VAPID token, since Apple asks for a new one at most hourly.

    The webpush library's token omits the port from the audience, and takes no URL as subject.
    """
    return jwt.encode({"aud": audience, "exp": expires, "sub": subject}, private_pem, "ES256")


def seal(message: Json, device: Device) -> tuple[bytes, dict[str, str]]:
    """The body of a push, and the headers that go with it."""
    key, contact = site_key(), parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    subscription = WebPushSubscription.model_validate(
        {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}}
    )
    sender = WebPush(key.private_pem.encode(), key.public_pem.encode(), subscriber=contact)
    body = sender.get(json.dumps(message, ensure_ascii=False), subscription).encrypted
    subject = settings.SITE_URL if settings.IS_HTTPS else f"mailto:{contact}"
    period = int(time.time()) // SECONDS_A_TOKEN_IS_USED
    token = _token(key.private_pem, device.origin, subject, (period + 2) * SECONDS_A_TOKEN_IS_USED)
    return body, {
        "Authorization": f"vapid t={token}, k={for_browsers(key)}",
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
    }
