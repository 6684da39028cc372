import json

from broadside import demo
from broadside.replay import replay
from jimothy.models import War
from tests.jimothy import arrange
from tests.jimothy.arrange import beats
from tests.jimothy.steps import ending, hit_points


def test_the_ladder_ranks_by_level(tusk, tusk_reach, grenadia, grenadia_nation, saltmarch, visitor):
    beats(tusk, tusk_reach, grenadia, grenadia_nation)
    ladder = visitor.get(tusk_reach.region).texts("main td a")
    assert ladder == ["Tusk Reach", "Saltmarch", "Grenadia"]


def test_the_lobby_lists_only_open_wars(war, tusk, visitor):
    assert "Tusk Reach v. Grenadia" in visitor.get("/jimothy/")
    arrange.attack(tusk, war, 20_000)
    assert "Tusk Reach v. Grenadia" not in visitor.get("/jimothy/")


def test_the_chart_follows_each_nations_hp(war, tusk, grenadia, visitor):
    arrange.attack(tusk, war, 3000)
    arrange.attack(grenadia, war, 25_000)
    lines = visitor.get(war).follow("Chart").texts("figcaption span")
    assert lines == ["Tusk Reach: 20 to −5", "Grenadia: 20 to 17"]


def test_the_rulebook_has_every_rule_and_marks_rulings(visitor):
    page = visitor.get("/rules/jimothy/")
    numbers = [int(ol.get("start", 1)) + n for ol in page.select("main ol") for n in range(len(ol))]
    assert numbers == list(range(1, 31))
    assert "Ruling" in page.texts("main li .badge")


def test_the_calculator_answers_a_keystroke_with_a_fragment(visitor):
    question = {"defense_forces": "9400", "modifier": "0", "blow": "special"}
    page = visitor.get("/rules/jimothy/", question, **{"HX-Request": "true"})
    assert "28 damage" in page
    assert "<html" not in page.html
    assert "<html" in visitor.get("/rules/jimothy/", question).html


def test_a_nation_that_does_not_play_here_is_linked_to_nationstates(visitor):
    page = visitor.get("/jimothy/nations/far_away/")
    assert page.status == 404
    assert "Far Away does not play here" in page


def test_every_demo_war_replays_to_what_its_page_shows(visitor):
    demo.fill()
    wars = War.objects.all()
    assert {war.status for war in wars} == set(War.Status)
    for war in wars:
        if war.status == War.Status.OVER:
            assert ending(visitor, war) == war.summary
            continue
        page = visitor.get(war)
        result = replay(json.loads(page.follow("Download the record").html))
        assert {name: each["hp"] for name, each in result["nations"].items()} == hit_points(page)
