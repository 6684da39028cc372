"""Steps that many of Gank's tests take."""

import json
from collections import Counter

from broadside.replay import replay
from gank.models import Encounter
from gank.models.characters import NUMBERS
from tests.factories import fresh


def act(player, encounter, move, /, **fields):
    """Every move of these tests also checks the record against the page."""
    page = player.play(encounter, move, **fields)
    if fresh(encounter).state:
        assert_record_matches(player, encounter)
    return page


def result(player, encounter):
    return replay(json.loads(player.get(f"{encounter.get_absolute_url()}record.json").html))


def assert_record_matches(player, encounter):
    replayed, page = result(player, encounter), player.get(encounter)
    for name, fighter in replayed["characters"].items():
        shown = row(page, name)
        assert f"Integrity {fighter['integrity']} /".replace("-", "−") in shown
        assert f"Skill Points {fighter['skill_points']}" in shown
        assert name not in replayed["order"] or all(state in shown for state in fighter["states"])
    assert order(page)[: len(replayed["order"])] == replayed["order"]
    assert f"Rotation {replayed['rotation']}," in page
    assert replayed["over"] or (replayed["waiting_for"] or replayed["turn"]) in awaited(page)
    assert replayed["over"] != fresh(encounter).is_open


def order(page):
    return page.texts(".fighters .line > :first-child")


def awaited(page):
    return page.texts(".fighters [aria-current] .line > :first-child")


def row(page, name):
    return page.texts(".fighters > li")[order(page).index(name)]


def stats(page):
    return page.select(".stat-box")[0].get("aria-label")


def opened(player, **fields):
    page = player.get("/gank/encounters/new/").submit("Open the encounter", **fields)
    assert not page.error
    return Encounter.objects.latest("pk")


def win(encounter, winner, loser):
    act(winner, encounter, "Attack")
    return act(loser, encounter, "Yield")


def assert_ledger_adds_up(character):
    character, totals = fresh(character), Counter()
    for line in character.ledger.all():
        totals.update(line.numbers | line.ranks)
    sheet = {number: getattr(character, number) for number in NUMBERS} | character.ranks
    assert totals == Counter(sheet)
