"""Every route, as each role. The admin's pages are tested in tests/board/moderation."""

import re
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.db import connection, reset_queries, transaction
from django.db.models import Q
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve

from accounts.models import Session
from board import access
from board.models import Heartbeat, IdempotencyKey, Notification, ReadMarker
from tests.safety.routes import FORM, ROUTES, STAMP
from tests.seeds import LONG

ROLES = ["visitor", "outsider", "owner", "officer"]
OTHER_METHODS = ("HEAD", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE")
WRITTEN_TABLE = re.compile(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "?(\w+)')
MODELS = {
    model._meta.db_table: model
    for model in apps.get_models(include_auto_created=True)
    if model not in (Heartbeat, IdempotencyKey, Notification, Session)  # a read may change these
}


def patterns(within):
    for each in within:
        if not isinstance(each, URLResolver):
            yield each
        elif each.namespace != "admin":
            yield from patterns(each.url_patterns)


def test_every_route_is_in_the_table(route_values):
    matches = [resolve(url.format(**route_values).partition("?")[0]) for url in ROUTES]
    tried = {match.tried[-1][-1] for match in matches}
    assert [each for each in patterns(get_resolver().url_patterns) if each not in tried] == []


def stored(table):
    """The table's rows, less the data that a mere read may change."""
    if MODELS[table] is ReadMarker:
        chosen = ReadMarker.objects.filter(Q(following=True) | Q(dismissed=True))
        return list(chosen.order_by("pk").values("player"))
    ignored = dict.fromkeys(["has_unread_notifications", "stored_tasks", "tasks_expire_at"])
    return [row | ignored for row in MODELS[table]._base_manager.order_by("pk").values()]


def attempt(client, method, url, form, before):
    """Returns the reply and whether any data changed, then rolls the request back."""
    cookies = client.cookies.copy()
    reset_queries()  # the log holds only so many
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        reply = client.generic(method, url, form, FORM)
        if stamp := STAMP.search(reply.getvalue().decode(errors="ignore") * (method == "POST")):
            reply = client.post(url, f"{form}&stamp={stamp[1]}", FORM)
        written = {found[1] for each in queries if (found := WRITTEN_TABLE.match(each["sql"]))}
        changed = any(stored(table) != before[table] for table in written & MODELS.keys())
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.update(cookies)
    return reply, changed


@pytest.mark.parametrize("role", ROLES)
def test_each_caller_reads_and_changes_only_what_they_may(
    route_values, tusk, outsider, officer, role
):
    client, faults = Client(), []
    if caller := {"outsider": outsider, "owner": tusk, "officer": officer}.get(role):
        client.force_login(caller.user)
    client.get("/help/")  # stores their tasks, which each request would otherwise work out again
    before = {table: stored(table) for table in MODELS}
    for number, (route, (readers, writers, form)) in enumerate(ROUTES.items(), ROLES.index(role)):
        url = route.format(**route_values)
        fields = {name: str(value).format(**route_values) for name, value in form.items()}
        body = urlencode(fields | {"once": "token"})
        # The quick run gives each role one of the other methods, a different one on each route.
        others = OTHER_METHODS if LONG else [OTHER_METHODS[number % len(OTHER_METHODS)]]
        for method in ("GET", "POST", *others):
            reply, changed = attempt(client, method, url, body * (method != "GET"), before)
            if method == "GET" and (reply.status_code < 300) != (role in readers):
                faults.append((method, route, reply.status_code))
            if changed != (method == "POST" and role in writers):
                faults.append((method, route, "changed" if changed else "changed nothing"))
            if reply.get("Content-Type", "").startswith("text/html") and reply.getvalue():
                assert "default-src 'self'" in reply["Content-Security-Policy"], url
                assert "script-src" not in reply["Content-Security-Policy"], url
    assert faults == []


def test_every_write_needs_both_of_the_forms_tokens(route_values, tusk):
    client = Client(enforce_csrf_checks=True)
    client.force_login(tusk.user)
    client.cookies["csrftoken"] = "t" * 32
    urls = {route: route.format(**route_values) for route, (_, who, _) in ROUTES.items() if who}
    for sent in ({"once": "token"}, {"csrfmiddlewaretoken": "t" * 32}):
        let_in = [route for route, url in urls.items() if client.post(url, sent).status_code != 403]
        assert let_in == ["/unsubscribe/{unsubscribe}/"]  # its URL is signed


def test_a_model_that_nobody_registered_is_read_by_nobody(governor):
    with pytest.raises(LookupError, match="who may read Notification"):
        access.readable(governor.user, Notification.objects.all())
