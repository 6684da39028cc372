"""A form that is sent twice acts once, and both senders get the same reply.

Every form carries a random token, and a POST without one is refused. The first request to store a
key for the token runs the view, and any other waits for its reply. The key is stored outside the
view's transaction, because a view may call NationStates or hash a password, and neither should
hold the write lock.
"""

import time
from datetime import timedelta
from http.cookies import SimpleCookie

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.cookie import CookieStorage
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac

from accounts.middleware import Handler
from board.forms.recover_text import leads_to_sign_in, show_unsent_text
from board.models import IdempotencyKey
from board.records import Json
from board.time import now

TOKEN = "once"
DRAFT = "draft"  # drafts.js names each version of a draft, whichever page later sends it
EARLIER_DRAFTS = "earlier_draft"  # the versions that it grew from, which other tabs may still hold
MOST_EARLIER_DRAFTS = 20
CLAIMED = "broadside.receipt"
KEPT_FOR = timedelta(days=30)
LONGEST_REQUEST = timedelta(seconds=30)
DOUBLE_TAP = timedelta(seconds=15)
SECONDS_BETWEEN_LOOKS = 0.05


class Repeat(HttpResponseRedirect):
    first_cookies: SimpleCookie  # set last, or the session middleware would clear a new sign-in


class IdempotencyMiddleware:
    """Listed before the session and message middleware, so that it sees the cookies they set."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if CLAIMED in request.META:
            key, old_messages = request.META[CLAIMED]
            if _went_through(response, list(messages.get_messages(request))[old_messages:]):
                _keep(request, key, _reply_to_keep(request, response))
            else:
                IdempotencyKey.objects.filter(key=key).delete()
        elif isinstance(response, Repeat):
            response.cookies.update(response.first_cookies)
        return response

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        """Runs before the CSRF check, which a repeated sign-in would fail."""
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        if not request.POST.get(TOKEN):
            return show_unsent_text(request, "403_csrf.html", 403)
        if "HX-Request" in request.headers:  # scripts send only what is harmless to repeat
            return None
        key = _key(request)
        while not _claim(key):
            if stored := _when_answered(key):
                return _repeat(request, stored) if stored.reply else _doubt(request, stored)
        request.META[CLAIMED] = key, len(messages.get_messages(request))
        return None


def was_posted(draft: str) -> bool:
    stored = _when_answered(_digest(DRAFT, draft))
    return bool(stored and stored.reply)


def outdated() -> QuerySet[IdempotencyKey]:
    return IdempotencyKey.objects.filter(at__lt=now() - KEPT_FOR)


def _key(request: HttpRequest) -> str:
    """The same token with other contents is a new act, as after Back and a change of mind."""
    if draft := request.POST.get(DRAFT):
        return _digest(DRAFT, draft)
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    files = [(name, file.size) for name, files in request.FILES.lists() for file in files]
    return _digest(request.path, fields, files)


def _digest(*parts: object) -> str:
    """Keyed, since the fields may hold a password."""
    return salted_hmac("board.once", ascii(parts), algorithm="sha256").hexdigest()


def _claim(key: str) -> bool:
    try:
        with transaction.atomic():
            IdempotencyKey.objects.create(key=key)
    except IntegrityError:
        return False
    return True


def _keep(request: HttpRequest, key: str, reply: Json) -> None:
    IdempotencyKey.objects.filter(key=key).update(reply=reply)
    earlier = request.POST.getlist(EARLIER_DRAFTS)[:MOST_EARLIER_DRAFTS]
    keys = [IdempotencyKey(key=_digest(DRAFT, each), reply=reply) for each in earlier]
    IdempotencyKey.objects.bulk_create(keys, ignore_conflicts=True)


def _when_answered(key: str) -> IdempotencyKey | None:
    """None if the form was refused, and one with no reply if its process died."""
    while stored := IdempotencyKey.objects.filter(key=key).first():
        if stored.reply or now() - stored.at > LONGEST_REQUEST:
            break
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return stored


def _went_through(response: HttpResponse, said: list[Message]) -> bool:
    """Every form that writes ends in a redirect. A refused one can be sent again."""
    if response.status_code != 302 or leads_to_sign_in(response):
        return False
    return all(message.level < messages.ERROR for message in said)


def _browser(request: HttpRequest) -> str:
    return _digest(request.COOKIES.get(settings.CSRF_COOKIE_NAME))


def _reply_to_keep(request: HttpRequest, response: HttpResponse) -> Json:
    cookies = {name: morsel.OutputString() for name, morsel in response.cookies.items()}
    return {"location": response["Location"], "cookies": cookies, "browser": _browser(request)}


def _repeat(request: HttpRequest, stored: IdempotencyKey) -> HttpResponse:
    """The first reply may never have arrived, and with it the sign-in or the word of success."""
    reply: Json = stored.reply or {}
    cookies = reply["cookies"] if reply["browser"] == _browser(request) else {}
    if now() - stored.at > DOUBLE_TAP:
        cookies.pop(CookieStorage.cookie_name, None)
        messages.info(request, "That had already been sent, so nothing was done a second time.")
    response = Repeat(reply["location"])
    response.first_cookies = SimpleCookie("; ".join(cookies.values()))
    return response


def _doubt(request: HttpRequest, stored: IdempotencyKey) -> HttpResponse:
    stored.delete()
    return show_unsent_text(request, "interrupted.html", status=409)
