import pytest

from board.models import Thread
from tests.board.steps import change_settings, notifications, sign_up
from tests.factories import make_character


def pages(governor):
    return governor.get("/admin/").follow("Site settings").follow("Pages")


def write_rules(governor, text, **fields):
    return pages(governor).follow("Our rules").submit("Save", text=text, **fields)


def test_three_pages_exist_from_the_start(visitor):
    for title in ("About", "Conduct", "Privacy"):
        page = visitor.get("/").follow(title)
        assert (page.url, page.texts("h1")) == (f"/pages/{title.lower()}/", [title])
    assert visitor.get("/pages/rules/").status == 404  # it has no text yet


def test_a_page_is_added_edited_and_deleted(governor, visitor):
    form = pages(governor).follow("Add page")
    page = form.submit("Save", title="Our <i>map</i>", text="[b]North[/b] <script>")
    assert page.url == "/pages/our-imapi/"
    shown = visitor.get("/").follow("Our <i>map</i>")
    assert shown.texts(".prose") == ["North <script>"]
    again = form.with_new_token().submit("Save", title="About", text="Mine.")
    assert ("already has the address" in again.error, again.typed) == (True, "Mine.")
    page.follow("Edit this page").confirm("Delete this page")
    assert visitor.get(page.url).status == 404
    assert visitor.get("/").texts("footer nav a") == ["About", "Conduct", "Privacy", "Players"]


def test_only_the_governor_edits_pages(governor, officer):
    url = governor.get("/pages/about/").follow("Edit this page").url
    assert (officer.get(url).status, officer.post(url, {"title": "Mine"}).status) == (403, 403)
    assert "always there" in governor.post(url, {"delete": "1"}).error


def test_own_rules_are_in_the_rulebook_and_a_change_is_announced(
    wait, governor, tusk, tusk_reach, outsider, visitor
):
    write_rules(governor, "No war on Sundays.")
    assert visitor.get("/rules/jimothy/").texts("#own-rules .prose") == ["No war on Sundays."]
    assert not visitor.get("/rules/gank/").select("#own-rules")
    assert notifications(tusk) == ["A change to the rules: Our rules"]
    assert notifications(outsider) == []  # who has no nation
    write_rules(governor, "No wars on Sundays.")
    assert Thread.objects.count() == 1  # the same sitting
    wait(days=1)
    write_rules(governor, "No wars on Sundays.")
    assert Thread.objects.count() == 1  # no change
    write_rules(governor, "No wars on Mondays.", note="Sundays are free again.")
    [announcement] = visitor.get("/").texts(".announcement")
    assert "Sundays are free again." in announcement
    assert "Mondays" in visitor.get("/").follow("Read it all").follow("the rules of Jimothy")


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("SENDS_MAIL", True, "Email."),
        ("SENDS_PUSH", True, "Push notifications"),
        ("NATIONSTATES_CONTACT", "someone", "NationStates is sent"),
        ("DISCORD_WEBHOOK", "http://127.0.0.1:9/", "A Discord channel"),
    ],
)
def test_the_privacy_page_says_what_this_site_sends(visitor, settings, setting, value, words):
    def sent():
        return visitor.get("/pages/privacy/").texts("#sent li")

    assert sent() == ["Nothing. This site uses no other service."]
    setattr(settings, setting, value)
    assert [each[: len(words)] for each in sent()] == [words]


def test_members_find_each_other(governor, tusk, tusk_reach, brine, visitor):
    change_settings(governor, "Who may sign up", sign_up="approval")
    sign_up("applicant", message="Hello")
    assert visitor.get("/").follow("Players").texts("h1") == ["Sign in"]
    page = tusk.get("/").follow("Players")
    assert page.texts("#players li > a") == ["governor", "tusk"]
    for typed in ("TUS", "@tusk", "reach", "brine"):
        assert page.submit("Find", q=typed).texts("#players li > a") == ["tusk"]


def test_a_search_of_players_is_paged(governor, tusk, grenadia, outsider, monkeypatch):
    monkeypatch.setattr("broadside.pages.players.PLAYERS_PER_PAGE", 2)
    page = tusk.get("/").follow("Players").submit("Find", q="r")
    assert page.texts("#players li > a") == ["governor", "grenadia"]
    assert page.follow("Next").texts("#players li > a") == ["outsider"]


def test_a_sheet_is_found_however_its_name_is_typed(tusk, tusk_reach):
    make_character(tusk, "Émile d’Or")
    page = tusk.get("/").follow("Players")
    for typed in ("TUSK  reach", "tusk_reach", "émile", "emile d'or"):
        assert page.submit("Find", q=typed).texts("#players li > a") == ["tusk"]
    for typed in ("tusk%reach", "\N{COMBINING ACUTE ACCENT}"):
        assert page.submit("Find", q=typed).texts("#players li > a") == []


def test_robots_are_kept_from_private_and_endless_pages(visitor):
    lines = visitor.get("/robots.txt").html.splitlines()
    assert {"User-agent: *", "Disallow: /accounts/", "Disallow: /search/"} < {*lines}
