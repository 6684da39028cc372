import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from board import site_cache
from board.notifications import discord
from jimothy.news.discord import send_if_due
from jimothy.regions import services as regions
from tests.board.steps import change_settings
from tests.factories import NationFactory, declare, fresh, player
from tests.jimothy import arrange
from tests.jimothy.arrange import beats, set_level

NEWS = "/jimothy/regions/jimothy/news/"


@pytest.fixture
def week(wait, tusk, grenadia, outsider, tusk_reach, grenadia_nation, saltmarch):
    set_level(grenadia_nation, 3)
    beats(tusk, tusk_reach, grenadia, grenadia_nation, stakes="A [b]song[/b] <now>")
    arrange.accept(outsider, war := declare(fresh(tusk_reach), saltmarch))
    arrange.attack(tusk, war, 0)


def lines(page):
    return {
        it.get("id"): [span.text_content() for span in it.cssselect("span")]
        for it in page.select(".news-lines")
    }


def test_the_week_has_results_upsets_levels_wars_and_stakes(week, visitor):
    assert lines(visitor.get("/jimothy/regions/jimothy/").follow("The week’s news")) == {
        "results": ["Tusk Reach beat Grenadia."],
        "upsets": ["Tusk Reach, at level 1, beat Grenadia, at level 3."],
        "level-changes": ["Tusk Reach rose 1 level, to 2.", "Grenadia fell 1 level, to 2."],
        "wars-under-way": ["Tusk Reach against Saltmarch."],
        "stakes-owed": ["Grenadia owes: “A [b]song[/b] <now>”"],
    }


def test_the_dispatch_tags_nations_and_keeps_players_words_as_text(week, visitor):
    page = visitor.get(NEWS)
    text = page.follow("As a text file")
    assert (text.url, text.html) == ("/jimothy/regions/jimothy/news.txt", page.typed)
    assert "[*][nation]Tusk Reach[/nation] beat [nation]Grenadia[/nation]. [url=http" in text.html
    assert "“A (b)song(/b) <now>”" in text.html


def test_an_earlier_week_has_its_own_results(week, wait, visitor):
    wait(days=7)
    page = visitor.get(NEWS)
    earlier = page.follow("The week before")
    assert "Tusk Reach beat Grenadia." not in lines(page).get("results", [])
    assert "Tusk Reach beat Grenadia." in lines(earlier)["results"]
    assert "stakes-owed" not in lines(earlier)
    assert "The week before" not in earlier  # the site had not begun
    assert "[nation]Tusk Reach[/nation] beat" in earlier.follow("As a text file").html
    assert visitor.get(NEWS, {"until": "0001-01-01"}).status == 200
    assert visitor.get(NEWS, {"until": "soon"}).status == 404


def test_another_regions_wars_and_practice_are_no_news(week, tusk, tusk_reach, visitor):
    regions.region_called("Elsewhere")
    assert "All was quiet." in visitor.get("/jimothy/regions/elsewhere/news/")
    before = lines(visitor.get(NEWS))
    tusk.get(tusk_reach).submit("Practise now")
    assert lines(visitor.get(NEWS)) == before


def test_more_wars_take_no_more_queries(week, visitor):
    def count():
        site_cache.clear()
        with CaptureQueriesContext(connection) as queries:
            visitor.get(NEWS)
        return len(queries)

    count()
    few = count()
    for number in range(3):
        one, other = player(f"one{number}"), player(f"other{number}")
        beats(
            one, NationFactory(owner=one.user), other, NationFactory(owner=other.user), stakes="A"
        )
    assert count() == few


def test_discord_gets_it_once_each_monday(week, wait, webhook, governor):
    def weekly():
        send_if_due()
        discord.send_due()
        embeds = (it["embeds"][0] for it in webhook.received if "embeds" in it)
        return [it for it in embeds if it["title"] == "The week in Jimothy"]

    change_settings(governor, "Discord", for_discord=["news"])
    assert weekly() == []
    wait(days=7 - governor.user.date_joined.weekday())
    weekly()
    [news] = weekly()
    assert news["fields"][0]["name"] == "Results"
    assert "Tusk Reach beat Grenadia." in news["fields"][0]["value"]
