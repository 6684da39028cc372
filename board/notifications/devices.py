"""Which browsers a player's notifications are pushed to."""

import re
from collections.abc import Iterable
from datetime import datetime
from fnmatch import fnmatchcase
from hashlib import sha256

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from accounts.models import Session, User, signed_in
from board.models import Device, Notification, Outgoing
from board.referee import Refusal
from board.time import now

COOKIE = "device"
MOST_DEVICES = 10
PUSHED = (Notification.Kind.TURN, Notification.Kind.REMINDER, Notification.Kind.RESULT)
# So narrow that no two parsers can disagree about the host.
ENDPOINT = re.compile(r"(https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::[0-9]{1,5})?)/[!-~]*")


def is_known_service(endpoint: str) -> bool:
    """The address comes from a browser, and the site will call it."""
    found = ENDPOINT.fullmatch(endpoint)
    return bool(found and any(fnmatchcase(found[1], each) for each in settings.PUSH_ORIGINS))


def digest_of(request: HttpRequest) -> str:
    """The digest of the subscription that this browser last made, or ""."""
    digest = request.COOKIES.get(COOKIE, "")
    return digest if digest.isalnum() else ""


def is_subscribed(request: HttpRequest) -> bool:
    digest = digest_of(request)
    return bool(digest) and signed_in(request).devices.filter(digest=digest).exists()


def offer_push(request: HttpRequest) -> None:
    """Makes the next page offer push. It uses a message, so that pages need no extra query."""
    if settings.SENDS_PUSH and not is_subscribed(request):
        messages.info(request, "Be told when it is your turn?", "push")


@transaction.atomic
def subscribe(*, player: User, endpoint: str, replacing: str = "", **details: str) -> Device:
    """`replacing` is the digest of what this browser had before. `details` are Device's fields."""
    player = User.objects.select_for_update().get(pk=player.pk)
    digest = sha256(endpoint.encode()).hexdigest()
    earlier = Device.objects.filter(digest__in=[digest, replacing])
    is_renewal = earlier.filter(player=player).exists()
    earlier.exclude(player=player, digest=digest).delete()
    if player.devices.exclude(digest=digest).count() >= MOST_DEVICES:
        raise Refusal(
            f"Notifications go to at most {MOST_DEVICES} devices. Remove one in your preferences."
        )
    if set(Notification.Kind.values) <= set(player.no_email_for) and not is_renewal:
        _enable_push_only(player)
    fields = {"player": player, "endpoint": endpoint, **details}
    return Device.objects.update_or_create(digest=digest, defaults=fields)[0]


def signed_in_now() -> QuerySet[Device]:
    sign_in = Session.objects.filter(pk=OuterRef("session_key"), expire_date__gt=now())
    return Device.objects.filter(Exists(sign_in))


def _enable_push_only(player: User) -> None:
    """Turns push back on, but not email, for a player who had unsubscribed from every kind."""
    player.no_email = True
    player.no_email_for = [kind for kind in player.no_email_for if kind not in PUSHED]
    player.save(update_fields=["no_email", "no_email_for"])


def queue_pushes(notifications: Iterable[Notification], deadline: datetime | None) -> None:
    """Queues a push for each device. Its text is read from the notification when it is sent."""
    pushed = {each.player_id: each for each in notifications if each.kind in PUSHED}
    if settings.SENDS_PUSH and pushed:
        payload = {"deadline": deadline and deadline.timestamp()}
        Outgoing.objects.bulk_create(
            Outgoing(
                channel=Outgoing.Channel.PUSH,
                payload=payload,
                notification=pushed[device.player_id],
                device=device,
            )
            for device in Device.objects.filter(player__in=pushed)
        )
