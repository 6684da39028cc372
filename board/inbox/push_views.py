"""Turning push on and off. A cookie names the browser's device, since it outlasts a sign-in."""

from base64 import b64decode
from typing import Any

from allauth.account.signals import password_changed, password_reset, password_set
from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.models import User, signed_in
from board.models import Device
from board.notifications import devices, push_encryption
from board.referee import Refusal

COOKIE_AGE = 400 * 24 * 3600  # the most that browsers allow
# The first match wins, since most User-Agent strings also name the browsers listed later.
BROWSERS = {"Edg": "Edge", "OPR": "Opera", "SamsungBrowser": "Samsung Internet"}
BROWSERS |= {name: name for name in ("Firefox", "Chrome", "Safari")}
SYSTEMS = {name: name for name in ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")}
UNREADABLE = "This browser's subscription could not be read."


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=90)
    auth = forms.CharField(max_length=30)

    def clean(self) -> None:
        try:
            point, secret = (_decoded(self.cleaned_data[name]) for name in ("p256dh", "auth"))
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except (KeyError, ValueError) as error:
            raise forms.ValidationError(UNREADABLE) from error
        if self.errors or (len(point), len(secret)) != (65, 16):
            raise forms.ValidationError(UNREADABLE)
        if not devices.is_known_service(self.cleaned_data["endpoint"]):
            raise forms.ValidationError("This site does not know this browser's push service.")


def _decoded(key: str) -> bytes:
    return b64decode(key + "=" * (-len(key) % 4), "-_", validate=True)


@never_cache
@require_http_methods(["GET", "POST"])
@login_required
def subscription(request: HttpRequest) -> HttpResponse:
    """push.js gets the site's key here, and posts what the browser made with it."""
    if not settings.SENDS_PUSH:
        raise Http404
    if request.method == "GET":
        key = push_encryption.for_browsers(push_encryption.site_key())
        is_on = devices.is_subscribed(request)
        return JsonResponse({"key": key, "on": is_on, "token": get_token(request)})
    if not (form := SubscriptionForm(request.POST)).is_valid():
        return JsonResponse({"error": form.non_field_errors()[0]}, status=400)
    try:
        device = devices.subscribe(
            player=signed_in(request),
            name=_name_of(request.headers.get("User-Agent", "")),
            replacing=devices.digest_of(request),
            session_key=request.session.session_key or "",
            **form.cleaned_data,
        )
    except Refusal as refusal:
        return JsonResponse({"error": str(refusal)}, status=409)
    response = JsonResponse({"on": True})
    response.set_cookie(
        devices.COOKIE,
        device.digest,
        max_age=COOKIE_AGE,
        secure=settings.IS_HTTPS,
        httponly=True,
        samesite="Lax",
    )
    return response


def _name_of(agent: str) -> str:
    browser, system = (
        next((name for mark, name in known.items() if mark in agent), "")
        for known in (BROWSERS, SYSTEMS)
    )
    return (browser or "A browser") + (f" on {system}" if system else "")


@require_POST
@login_required
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    signed_in(request).devices.filter(pk=pk).delete()
    messages.success(request, "That device gets no more notifications.")
    return redirect("preferences")


@receiver([user_logged_in, user_logged_out])
def _forget_this_device(request: HttpRequest | None, user: User | None, **sent: Any) -> None:
    """Unsubscribes the browser, so that its next user does not get this player's pushes."""
    if request and (digest := devices.digest_of(request)):
        here = Device.objects.filter(digest=digest)
        (here.exclude(player=user) if sent["signal"] is user_logged_in else here).delete()
        _move_to_the_new_session(request)


@receiver([password_changed, password_reset, password_set])
def _forget_other_devices(request: HttpRequest, user: User, **_: Any) -> None:
    """Unsubscribes the other devices, which a new password signs out."""
    user.devices.exclude(digest=devices.digest_of(request)).delete()
    _move_to_the_new_session(request)


def _move_to_the_new_session(request: HttpRequest) -> None:
    """Django gives a session a new key at each sign-in and each new password."""
    here = Device.objects.filter(digest=devices.digest_of(request))
    here.update(session_key=request.session.session_key or "")
