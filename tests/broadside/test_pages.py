from importlib.metadata import version
from unittest import mock

from django.db import OperationalError

from broadside import cli


def test_a_visitor_sees_a_fight_in_progress_and_how_to_join(visitor, encounter):
    page = visitor.get("/")
    assert "Brine to act" in page.texts(".showpiece")[0]
    assert page.follow("Sign up and play").url == "/accounts/signup/"


def test_the_front_page_shows_what_waits_on_a_player(tusk, grenadia, war):
    assert tusk.get("/").texts(".waiting .button") == ["Attack"]
    assert "You’re all caught up" in grenadia.get("/")


def test_a_profile_lists_nations_and_characters(visitor, tusk, tusk_reach, brine):
    page = visitor.get(tusk.user)
    assert page.follow("Tusk Reach").url == "/jimothy/nations/tusk_reach/"
    assert page.follow("Brine").url == f"/gank/characters/{brine.pk}/"


def test_healthz_follows_the_database(visitor):
    assert visitor.get("/healthz").status == 200
    with mock.patch("django.db.connection.cursor", side_effect=OperationalError):
        assert visitor.get("/healthz").status == 503


def test_an_error_page_has_the_sites_layout(visitor):
    page = visitor.get("/nowhere/")
    assert (page.status, page.texts("h1")) == (404, ["No such page"])
    assert page.select(".masthead")


def test_the_command_and_the_admin_show_the_packages_version(governor, monkeypatch, capsys):
    expected = f"Broadside {version('broadside')}"
    monkeypatch.setattr("sys.argv", ["broadside", "--version"])
    cli.main()
    assert capsys.readouterr().out == f"{expected}\n"
    assert expected in governor.get("/admin/").texts(".help")
