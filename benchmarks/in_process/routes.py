"""Finds every page that each role may read, counts its queries, and times each POST."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from benchmarks.in_process.counting import Cost, client_of, counted, facts, rolled_back
from benchmarks.prose import RARE_WORD
from benchmarks.queries import empty_the_caches
from tests.safety.routes import ALL, FORM, ROUTES, STAMP

GOVERNOR = "governor"
# The routes name small rows. Each is also read with these in their place.
LARGE_ROWS = {
    "war": ("long_war", "melee", "scene"),
    "tournament": ("league",),
}
# The same routes, with another forum, game or query.
MORE = f"""
    /forums/jimothy/ /forums/gank/ /forums/jimothy/feed.atom /gank/opponents/ /players/?q=member1
    /search/?q={RARE_WORD} /search/?q=harbour /search/?q=harbour&by=member1
    /search/?q=harbour&in=forum-{{campaign}} /search/?q=harbour&in=thread-{{war}}
"""
ADMIN = "/admin/ /admin/board/post/?q=harbour /admin/board/thread/?q=thread"
TIMES_POSTED = 3


class Page(NamedTuple):
    name: str  # the same at every size
    path: str
    roles: set[str]


def pages(known: dict[str, Any]) -> Iterator[Page]:
    values = known["values"]
    readers = {route: roles or {GOVERNOR} for route, (roles, *_) in ROUTES.items()}
    for route, roles in (readers | dict.fromkeys(MORE.split(), ALL)).items():
        if route.endswith("/stream/"):  # it never ends. See watchers.py
            continue
        yield Page(route, route.format(**values), roles)
        for small, large in LARGE_ROWS.items():
            for name in large if f"{{{small}}}" in route else ():
                its_route = route.replace(f"{{{small}}}", f"{{{name}}}")
                yield Page(its_route, its_route.format(**values, **known), roles)
    yield from (Page(path, path, {"officer", GOVERNOR}) for path in ADMIN.split())
    for model in filter(admin.site.is_registered, apps.get_models()):
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        yield Page(listing, listing, {GOVERNOR})
        if first := model._default_manager.order_by("pk").first():
            yield Page(f"{listing}{{id}}/change/", f"{listing}{first.pk}/change/", {GOVERNOR})


def reads(known: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A page is read once before it is counted, since a first visit may store something."""
    for name, path, roles in pages(known):
        for role in sorted(roles):
            client = client_of(known["roles"].get(role, ""))
            empty_the_caches()  # with the counts of the rate limits
            if (reply := client.get(path)).streaming:
                break  # see many_rows.py
            if reply.status_code >= 300:
                assert name not in ROUTES or role == GOVERNOR or "{war}" in name, (name, role)
                continue
            empty_the_caches()
            with counted() as cost:
                client.get(path)
            yield {"name": name, "role": role, "path": path, "queries": cost.queries}


def writes(known: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for route, (_, roles, form) in ROUTES.items():
        fields = {name: str(value).format(**known["values"]) for name, value in form.items()}
        path, body = route.format(**known["values"]), urlencode(fields | {"once": "token"})
        if role := max(roles, default=None):  # the owner, if they may
            session = known["roles"].get(role, "")
            costs = sorted(
                (_post(session, path, body) for _ in range(TIMES_POSTED)), key=lambda it: it.ms
            )
            yield {"name": route, "role": role, **asdict(costs[TIMES_POSTED // 2])}


def _post(session: str, path: str, body: str) -> Cost:
    """With its confirmation, if it asks for one."""
    client = client_of(session)
    client.get("/help/")  # which stores the player's tasks, as the page with the form would have
    with rolled_back(), counted() as cost:
        reply = client.post(path, body, FORM)
        if stamp := STAMP.search(reply.getvalue().decode()):
            reply = client.post(path, f"{body}&stamp={stamp[1]}", FORM)
    assert reply.status_code < 400, (path, reply.status_code)
    return cost


if __name__ == "__main__":
    print(json.dumps({"writes": list(writes(facts())), "reads": list(reads(facts()))}))
