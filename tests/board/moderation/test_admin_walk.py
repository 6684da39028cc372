"""Every admin page and action, as each kind of reader."""

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from board.models import Case, Forum, Post, Ruling
from board.moderation.admin.tools import _tools
from broadside import demo
from gank.models import Alteration, CatalogueEntry, Character, Encounter, MoveKind, StateKind
from jimothy.models import HouseRulesVersion, Nation, StatBlockImport
from tests.factories import PASSWORD, UserFactory, rule
from tests.surfer import Surfer

CATALOGUE = {CatalogueEntry, MoveKind, StateKind}


def base(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def add_rows(cast):
    """One more row in each of the lists that the demo leaves empty."""
    player = UserFactory()
    post = Post.objects.filter(author__username="brine", kind="talk").last()
    Case.objects.create(kind="report", player=player, post=post, text="Rude.")
    rule(cast["governor"], player, "Warn", kind="warning")
    Case.objects.create(kind="appeal", player=player, appealed=Ruling.objects.first(), text="No.")
    block = {"level": 1, "max_hp": 20, "modifier": 0, "association": False, "advanced": False}
    StatBlockImport.objects.create(nation=Nation.objects.first(), **block)
    Alteration.objects.create(
        character=Character.objects.first(), encounter=Encounter.objects.first(), status="asked"
    )


@pytest.fixture
def cast(db):
    demo.fill()
    cast = {
        name: Surfer(User.objects.get(username=name)) for name in ("governor", "officer", "tusk")
    }
    add_rows(cast)
    return cast | {"visitor": Surfer()}


def routes(surfer):
    for model, model_admin in admin.site._registry.items():
        row = model_admin.get_queryset(type("Request", (), {"user": surfer.user})).first()
        yield model, "list", base(model)
        yield model, "add", f"{base(model)}add/"
        for page in ("change", "history", "delete"):
            yield model, page, f"{base(model)}{row.pk}/{page}/"
        for tool in _tools[model]:
            where = "" if tool.on_the_list else f"{row.pk}/"
            yield model, tool, f"{base(model)}{where}do/{tool.slug}/"


def expected(role, model, page):
    editable = CATALOGUE | ({Forum, HouseRulesVersion} if role == "governor" else set())
    if page == "delete" or (page == "add" and model not in editable):
        return 403
    for_governor = model is Forum or getattr(page, "for_governor", False)
    return 403 if for_governor and role == "officer" else 200


def test_each_page_opens_only_for_those_who_may_see_it(cast):
    for model, page, url in routes(cast["governor"]):
        assert cast["visitor"].get(url).url.startswith("/accounts/login/"), url
        assert (cast["tusk"].get(url).status, cast["tusk"].post(url).status) == (403, 403), url
        for role in ("officer", "governor"):
            seen = cast[role].get(url)
            assert seen.status == expected(role, model, page), (role, url)
            assert "md5$" not in seen.html
            if page == "change" and model not in (*CATALOGUE, Forum):
                assert cast[role].post(url, {"_save": "Save"}).status == 403, (role, url)


@pytest.mark.parametrize("role", ["visitor", "tusk", "officer", "governor"])
def test_each_action_runs_only_for_a_moderator(cast, role):
    for model, model_admin in admin.site._registry.items():
        usual = [tool.slug for tool in _tools[model] if tool.usual_reason]
        for action in (*model_admin.actions, *usual):
            data = {"action": action, "index": 0, "_selected_action": model.objects.first().pk}
            page = cast[role].post(base(model), data)
            answered = page.select(".messagelist li, dd code")
            assert bool(answered) == (role in ("officer", "governor")), (model, action)
    assert admin.models.LogEntry.objects.exists() == (role in ("officer", "governor"))


def test_lists_have_search_and_flat_query_counts(cast):
    def queries():
        counts = {}
        for url in ["/admin/", *map(base, admin.site._registry)]:
            with CaptureQueriesContext(connection) as captured:
                page = cast["governor"].get(url)
            assert url == "/admin/" or page.select("#searchbar"), url
            counts[url] = len(captured)
        return counts

    before = queries()
    add_rows(cast)
    assert queries() == before
    assert max(count for url, count in before.items() if url != "/admin/") <= 12


def test_the_front_page_is_the_queue_and_a_row_is_settled_from_it(cast):
    page = cast["officer"].get("/admin/")
    assert {heading.partition(" (")[0] for heading in page.texts("#queue h2")} == {
        *("Reports", "Embassy requests", "Stat-block imports"),
        *("Alterations to approve", "Unpaid stakes"),
    }
    assert "Embassy open" in page.follow("The Far Fens").confirm("Grant an embassy")


def test_two_factor_codes_guard_the_admin(officer):
    totp.TOTP.activate(officer.user, totp.generate_totp_secret())
    surfer = Surfer()
    page = surfer.get("/admin/").submit("Sign In", login="officer", password=PASSWORD)
    assert page.url.startswith("/accounts/2fa/authenticate/"), page
    assert surfer.get("/admin/").url.startswith("/accounts/2fa/authenticate/")
