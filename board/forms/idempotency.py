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
from board.locks import without_syncing
from board.models import IdempotencyKey
from board.records import Json
from board.time import now

TOKEN = "once"
DRAFT = "draft"  # an id from drafts.js for one version of a draft, used in place of the token
EARLIER_DRAFTS = "earlier_draft"  # the ids of its earlier versions, which other tabs may hold
MOST_EARLIER_DRAFTS = 20
CLAIMED = "broadside.idempotency_key"
KEPT_FOR = timedelta(days=30)
LONGEST_REQUEST = timedelta(seconds=30)
DOUBLE_TAP = timedelta(seconds=15)
POLL_SECONDS = 0.05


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
            if _succeeded(response, list(messages.get_messages(request))[old_messages:]):
                _store_reply(request, key, _serialize_reply(request, response))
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
            if stored := _wait_for_reply(key):
                return _repeat(request, stored) if stored.reply else _interrupted(request, stored)
        request.META[CLAIMED] = key, len(messages.get_messages(request))
        return None


def was_posted(draft: str) -> bool:
    stored = _wait_for_reply(_digest(DRAFT, draft))
    return bool(stored and stored.reply)


def outdated() -> QuerySet[IdempotencyKey]:
    return IdempotencyKey.objects.filter(at__lt=now() - KEPT_FOR)


def _key(request: HttpRequest) -> str:
    """Hashes the contents too, so that a form that is edited after Back counts as new."""
    if draft := request.POST.get(DRAFT):
        return _digest(DRAFT, draft)
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    files = [(name, file.size) for name, files in request.FILES.lists() for file in files]
    return _digest(request.path, fields, files)


def _digest(*parts: object) -> str:
    """Keyed, since the fields may hold a password."""
    return salted_hmac("board.once", ascii(parts), algorithm="sha256").hexdigest()


def _claim(key: str) -> bool:
    """The key reaches the disk with the view's own commit."""
    try:
        with without_syncing(), transaction.atomic():
            IdempotencyKey.objects.create(key=key)
    except IntegrityError:
        return False
    return True


def _store_reply(request: HttpRequest, key: str, reply: Json) -> None:
    IdempotencyKey.objects.filter(key=key).update(reply=reply)
    earlier = request.POST.getlist(EARLIER_DRAFTS)[:MOST_EARLIER_DRAFTS]
    keys = [IdempotencyKey(key=_digest(DRAFT, each), reply=reply) for each in earlier]
    IdempotencyKey.objects.bulk_create(keys, ignore_conflicts=True)


def _wait_for_reply(key: str) -> IdempotencyKey | None:
    """The stored key. It is None if the form was refused, and has no reply if its process died."""
    while stored := IdempotencyKey.objects.filter(key=key).first():
        if stored.reply or now() - stored.at > LONGEST_REQUEST:
            break
        time.sleep(POLL_SECONDS)
    return stored


def _succeeded(response: HttpResponse, new_messages: list[Message]) -> bool:
    """A form that succeeds always redirects. A refused form may be sent again."""
    if response.status_code != 302 or leads_to_sign_in(response):
        return False
    return all(message.level < messages.ERROR for message in new_messages)


def _browser(request: HttpRequest) -> str:
    return _digest(request.COOKIES.get(settings.CSRF_COOKIE_NAME))


def _serialize_reply(request: HttpRequest, response: HttpResponse) -> Json:
    cookies = {name: morsel.OutputString() for name, morsel in response.cookies.items()}
    return {"location": response["Location"], "cookies": cookies, "browser": _browser(request)}


def _repeat(request: HttpRequest, stored: IdempotencyKey) -> HttpResponse:
    """Replays the stored redirect and its cookies, since the first reply may have been lost."""
    reply: Json = stored.reply or {}
    cookies = reply["cookies"] if reply["browser"] == _browser(request) else {}
    if now() - stored.at > DOUBLE_TAP:
        cookies.pop(CookieStorage.cookie_name, None)
        messages.info(request, "That had already been sent, so nothing was done a second time.")
    response = Repeat(reply["location"])
    response.first_cookies = SimpleCookie("; ".join(cookies.values()))
    return response


def _interrupted(request: HttpRequest, stored: IdempotencyKey) -> HttpResponse:
    stored.delete()
    return show_unsent_text(request, "interrupted.html", status=409)
