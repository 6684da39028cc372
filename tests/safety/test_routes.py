"""Every route and method, as each kind of caller. The admin has a walk of its own."""

import re
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.db import connection, reset_queries, transaction
from django.db.models import Q
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve

from board import access
from board.models import Notification, ReadMarker
from tests.safety.routes import ROUTES

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE")
FORM = "application/x-www-form-urlencoded"
STAMP = re.compile(r'name="stamp" value="(\w+)">Confirm')  # of a page that asks first


def patterns(within):
    for each in within:
        if not isinstance(each, URLResolver):
            yield each
        elif each.namespace != "admin":
            yield from patterns(each.url_patterns)


def test_every_route_is_in_the_table(things):
    matches = [resolve(url.format(**things).partition("?")[0]) for url in ROUTES]
    tried = {match.tried[-1][-1] for match in matches}
    assert [each for each in patterns(get_resolver().url_patterns) if each not in tried] == []


def stored():
    """All but what merely reading may change: sessions, stored tasks, and what has been read."""
    tables = {model: model._base_manager.order_by("pk").values() for model in apps.get_models()}
    tables[apps.get_model("board.ReadMarker")] = ReadMarker.objects.filter(
        Q(following=True) | Q(dismissed=True)
    ).values("player")
    del tables[apps.get_model("board.Heartbeat")], tables[apps.get_model("board.IdempotencyKey")]
    del tables[apps.get_model("sessions.Session")], tables[apps.get_model("board.Notification")]
    ignored = dict.fromkeys(["has_unread_notifications", "stored_tasks", "tasks_expire_at"])
    return [[row | ignored for row in rows] for rows in tables.values()]


def attempt(client, method, url, form, before):
    """The reply, and whether anything changed. Then it is as if it had never been tried."""
    cookies = client.cookies.copy()
    reset_queries()  # the log holds only so many
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        reply = client.generic(method, url, form, FORM)
        if stamp := STAMP.search(reply.getvalue().decode(errors="ignore") * (method == "POST")):
            reply = client.post(url, f"{form}&stamp={stamp[1]}", FORM)
        wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
        changed = wrote and stored() != before
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.update(cookies)
    return reply, changed


@pytest.mark.parametrize("role", ["visitor", "outsider", "owner", "officer"])
def test_each_caller_reads_and_changes_only_what_they_may(things, tusk, outsider, officer, role):
    client, faults = Client(), []
    if caller := {"outsider": outsider, "owner": tusk, "officer": officer}.get(role):
        client.force_login(caller.user)
    before = stored()
    for route, (readers, writers, form) in ROUTES.items():
        url = route.format(**things)
        fields = {name: str(value).format(**things) for name, value in form.items()}
        body = urlencode(fields | {"once": "token"})
        for method in METHODS:
            reply, changed = attempt(client, method, url, body * (method != "GET"), before)
            if method == "GET" and (reply.status_code < 300) != (role in readers):
                faults.append((method, route, reply.status_code))
            if changed != (method == "POST" and role in writers):
                faults.append((method, route, "changed" if changed else "changed nothing"))
            if reply.get("Content-Type", "").startswith("text/html") and reply.getvalue():
                assert "default-src 'self'" in reply["Content-Security-Policy"], url
                assert "script-src" not in reply["Content-Security-Policy"], url
    assert faults == []


@pytest.mark.parametrize("sent", [{"once": "token"}, {"csrfmiddlewaretoken": "t" * 32}])
def test_every_write_needs_both_of_the_forms_tokens(things, tusk, sent):
    client = Client(enforce_csrf_checks=True)
    client.force_login(tusk.user)
    client.cookies["csrftoken"] = "t" * 32
    writable = [route for route, (_, writers, _) in ROUTES.items() if writers]
    let_in = [url for url in writable if client.post(url.format(**things), sent).status_code != 403]
    assert let_in == ["/unsubscribe/{unsubscribe}/"]  # whose address is its own proof


def test_a_model_that_nobody_registered_is_read_by_nobody(governor):
    with pytest.raises(LookupError, match="who may read Notification"):
        access.readable(governor.user, Notification.objects.all())
