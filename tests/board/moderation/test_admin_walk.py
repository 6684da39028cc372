"""Every admin page and action, as each kind of reader."""

from functools import partial

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.apps import apps
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.site_settings import SiteSettings
from board import site_cache
from board.models import Case, Forum, Invitation, Page, Post, Ruling
from board.moderation.admin.tools import _tools
from broadside import demo
from gank.models import Alteration, CatalogueEntry, Character, Encounter, MoveKind, StateKind
from jimothy.models import HouseRulesVersion, Nation, StatBlockImport
from tests.board.moderation.steps import make_ruling, rolled_back
from tests.factories import PASSWORD, UserFactory
from tests.surfer import Surfer

CATALOGUE = {CatalogueEntry, MoveKind, StateKind}
FOR_ANY_MODERATOR = {*CATALOGUE, Invitation}


def model_admins():
    registered = filter(admin.site.is_registered, apps.get_models())
    # The settings are forms and no list. They are tested in tests/board/site.
    return {it: admin.site.get_model_admin(it) for it in registered if it is not SiteSettings}


def base(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def add_rows(readers):
    """One more row in each of the lists that the demo leaves empty."""
    player = UserFactory()
    post = Post.objects.filter(author__username="brine", kind="talk").last()
    Case.objects.create(kind="report", player=player, post=post, text="Rude.")
    make_ruling(readers["governor"], player, "Warn", kind="warning")
    Case.objects.create(kind="appeal", player=player, appealed=Ruling.objects.first(), text="No.")
    player.held_texts.create(text="Links.", thread=post.thread)
    player.claims.create(nation=Nation.objects.first())
    Invitation.objects.create(note="Friends")
    block = {"level": 1, "max_hp": 20, "modifier": 0, "association": False, "advanced": False}
    StatBlockImport.objects.create(nation=Nation.objects.first(), **block)
    Alteration.objects.create(
        character=Character.objects.first(), encounter=Encounter.objects.first(), status="asked"
    )


@pytest.fixture
def readers(db):
    demo.fill()
    readers = {
        name: Surfer(User.objects.get(username=name)) for name in ("governor", "officer", "tusk")
    }
    add_rows(readers)
    return readers | {"visitor": Surfer()}


def routes(surfer):
    for model, model_admin in model_admins().items():
        row = model_admin.get_queryset(type("Request", (), {"user": surfer.user})).first()
        yield model, "list", base(model)
        yield model, "add", f"{base(model)}add/"
        for page in ("change", "history", "delete"):
            yield model, page, f"{base(model)}{row.pk}/{page}/"
        for tool in (it for it in _tools[model] if not it.is_only_in_bulk):
            where = "" if tool.is_list_tool else f"{row.pk}/"
            yield model, tool, f"{base(model)}{where}do/{tool.slug}/"


def expected(role, model, page):
    editable = FOR_ANY_MODERATOR | (
        {Forum, Page, HouseRulesVersion} if role == "governor" else set()
    )
    if page == "delete" or (page == "add" and model not in editable):
        return 403
    for_governor = model in (Forum, Page) or getattr(page, "for_governor", False)
    return 403 if for_governor and role == "officer" else 200


def check_who_may_open_each_page(readers):
    passwords = {each.password for each in User.objects.all() if each.password}
    for model, page, url in routes(readers["governor"]):
        assert "/login/" in readers["visitor"].client.get(url).url, url
        assert (readers["tusk"].get(url).status, readers["tusk"].post(url).status) == (403, 403), (
            url
        )
        for role in ("officer", "governor"):
            seen = readers[role].get(url)
            assert seen.status == expected(role, model, page), (role, url)
            assert not any(password in seen.html for password in passwords)
            if role == "officer" and page == "change":
                links = [link.get("href") for link in seen.select(".readonly a")]
                assert not [it for it in links if it.startswith((base(Forum), base(Page)))], url
            if page == "change" and model not in (*FOR_ANY_MODERATOR, Forum, Page):
                assert readers[role].post(url, {"_save": "Save"}).status == 403, (role, url)


def check_who_may_run_each_action(readers, role):
    is_logged = False
    for model, model_admin in model_admins().items():
        usual = [tool.slug for tool in _tools[model] if tool.default_reason or tool.in_bulk]
        for action in (*(model_admin.actions or ()), *usual):
            data = {"action": action, "index": 0, "_selected_action": model.objects.first().pk}
            with rolled_back():
                page = readers[role].post(base(model), data)
                is_logged |= admin.models.LogEntry.objects.exists()
            answered = page.select(".messagelist li, dd code, [name=confirm]")
            assert bool(answered) == (role in ("officer", "governor")), (model, action)
    assert is_logged == (role in ("officer", "governor"))


def check_lists_have_search_and_flat_query_counts(readers):
    def queries():
        counts = {}
        site_cache.clear()
        for url in ["/admin/", *map(base, model_admins())]:
            with CaptureQueriesContext(connection) as captured:
                page = readers["governor"].get(url)
            assert url == "/admin/" or page.select("#searchbar"), url
            counts[url] = len(captured)
        return counts

    before = queries()
    add_rows(readers)
    assert queries() == before
    assert max(count for url, count in before.items() if url != "/admin/") <= 12


def check_a_row_is_settled_from_the_queue(readers):
    page = readers["officer"].get("/admin/")
    assert {heading.partition(" (")[0] for heading in page.texts("#queue h2")} == {
        *("Reports", "Regions asking to play here", "Stat-block imports"),
        *("Alterations to approve", "Unpaid stakes", "Posts held for review", "Claims to nations"),
    }
    assert page.texts("#queue h2")[0].startswith("Reports")
    assert "Embassy open" in page.follow("The Far Fens").confirm("Grant an embassy")


def test_the_admin_of_the_demo_site(readers):
    """The checks share one test, since the demo takes seconds to fill."""
    checks = [
        check_who_may_open_each_page,
        check_lists_have_search_and_flat_query_counts,
        check_a_row_is_settled_from_the_queue,
        *(partial(check_who_may_run_each_action, role=role) for role in readers),
    ]
    assert readers["visitor"].get("/admin/").url.startswith("/accounts/login/")
    for check in checks:
        with rolled_back():
            check(readers)


def test_two_factor_codes_guard_the_admin(officer):
    totp.TOTP.activate(officer.user, totp.generate_totp_secret())
    surfer = Surfer()
    page = surfer.get("/admin/").submit("Sign In", login="officer", password=PASSWORD)
    assert page.url.startswith("/accounts/2fa/authenticate/"), page
    assert surfer.get("/admin/").url.startswith("/accounts/2fa/authenticate/")
