from unittest import mock

from django.db import OperationalError

from accounts.models import User
from board.models import Fight
from broadside import demo
from broadside.replay import replay
from tests.surfer import Surfer


def test_a_visitor_sees_a_fight_in_progress_and_how_to_join(visitor, encounter):
    page = visitor.get("/")
    assert "Brine to act" in page.texts(".showpiece")[0]
    assert page.follow("Join and play").url == "/accounts/signup/"


def test_the_front_page_shows_what_waits_on_a_player(tusk, grenadia, war):
    assert tusk.get("/").texts(".waiting .button") == ["Attack"]
    assert "Nothing waits on you" in grenadia.get("/")


def test_a_profile_lists_nations_and_characters(visitor, tusk, tusk_reach, brine):
    page = visitor.get(tusk.user)
    assert page.follow("Tusk Reach").url == "/jimothy/nations/tusk_reach/"
    assert page.follow("Brine").url == f"/gank/characters/{brine.pk}/"


def test_healthz_follows_the_database(visitor):
    assert visitor.get("/healthz").status == 200
    with mock.patch("django.db.connection.cursor", side_effect=OperationalError):
        assert visitor.get("/healthz").status == 503


def test_an_error_page_wears_the_sites_clothes(visitor):
    page = visitor.get("/nowhere/")
    assert (page.status, page.texts("h1")) == (404, ["No such page"])
    assert page.select(".masthead")


def test_every_demo_record_replays_to_what_its_page_shows(db):
    demo.fill()
    reader = Surfer(User.objects.get(username="brine"))  # who is in the members-only campaign
    for game in ("jimothy", "gank"):
        stages = set(Fight.objects.filter(game=game).values_list("status", flat=True))
        assert stages >= {"proposed", "running", "over"}
    for fight in Fight.objects.exclude(opening=None):
        page = reader.get(fight)
        result = replay(page.follow("Record").response.json())
        standing = page.texts(".standing b")[0]
        assert result["over"] == (fight.status == "over")
        assert all(name in standing for name in result["winners"])
        assert result["over"] or standing.startswith(result.get("waiting_for") or result["turn"])
        lines = [line.replace("−", "-") for line in page.texts(".fighters .line")]
        for name, nation in result.get("nations", {}).items():
            assert any(line.startswith(f"{name} {nation['hp']} /") for line in lines)
        for name, character in result.get("characters", {}).items():
            assert any(f"{name} Integrity {character['integrity']} /" in line for line in lines)
