"""Ways to make a move, and to read the page of an encounter or a character."""

import json
from collections import Counter
from copy import copy

from broadside.replay import replay
from gank.encounters import proposing
from gank.models import Encounter
from gank.models.characters import NUMBERS
from tests.factories import fresh
from tests.moves import make_move
from tests.surfer import Page

REMATCH = "Ask for a rematch"


class _ExpectsRedirect:
    """Posts a page's form, and checks that it is redirected, without loading the next page."""

    def __init__(self, surfer):
        self.surfer = surfer

    def post(self, url, data):
        response = self.surfer.client.post(url, data)
        assert response.status_code == 302, Page(self.surfer, response, url).error


def _without_redirects(page):
    page = copy(page)
    page.surfer = _ExpectsRedirect(page.surfer)
    return page


def press(page, button, /, **fields):
    """Submit a form, without loading the page that follows."""
    _without_redirects(page).submit(button, **fields)


def confirm(page, button, /, **fields):
    """Press a button that asks first, and say yes, without loading the page that follows."""
    press(page.submit(button, **fields), "Confirm")


def post_move(player, where, move, text="", /, **fields):
    """Make a move on its page, without loading the page that follows."""
    _without_redirects(player.get(where)).play(move, text, **fields)


def act(player, encounter, move, /, **fields):
    """Make a move on its page, check the next page against the record, and return that page."""
    page = player.play(encounter, move, **fields)
    if fresh(encounter).state:
        assert_record_matches(page, encounter)
    return page


def result(player, encounter):
    return replay(json.loads(player.get(f"{encounter.get_absolute_url()}record.json").html))


def assert_record_matches(page, encounter):
    encounter = fresh(encounter)
    replayed = replay(encounter.record())
    for name, fighter in replayed["characters"].items():
        shown = row(page, name)
        if name in encounter.hidden_names:
            assert ("Exhausted" in shown) == fighter["exhausted"]
            continue
        assert f"Integrity {fighter['integrity']} /".replace("-", "−") in shown
        assert f"Skill Points {fighter['skill_points']}" in shown
        assert name not in replayed["order"] or all(state in shown for state in fighter["states"])
    assert order(page)[: len(replayed["order"])] == replayed["order"]
    assert f"Rotation {replayed['rotation']}" in page.texts("#fight-details b")
    expected = {replayed["waiting_for"], *replayed["may_act"]}
    assert replayed["over"] or (expected & set(awaited(page))) or "stunt" in encounter.summary
    assert replayed["over"] != encounter.is_open


def order(page):
    return page.texts(".fighters .line > :first-child")


def awaited(page):
    return page.texts(".fighters [aria-current] .line > :first-child")


def row(page, name):
    return page.texts(".fighters > li")[order(page).index(name)]


def stats(page):
    return page.select(".stat-box")[0].get("aria-label")


def opened(player, **fields):
    press(player.get("/gank/encounters/new/"), "Open the encounter", **fields)
    return Encounter.objects.latest("pk")


def narrated_encounter(narrator, *characters, **terms):
    """Open a lasting free-for-all, to which the characters are invited."""
    terms = {"character": None, "narrate": True, "lasting": True, "free_for_all": True} | terms
    post = proposing.open_encounter(player=narrator.user, opponents=characters, **terms)
    return Encounter.objects.get(pk=post.thread_id)


def win(encounter, winner, loser):
    make_move(winner, encounter, "Attack")
    make_move(loser, encounter, "Yield")


def win_and_read(encounter, winner, loser):
    make_move(winner, encounter, "Attack")
    return act(loser, encounter, "Yield")


def assert_ledger_adds_up(character):
    character, totals = fresh(character), Counter()
    for line in character.ledger.all():
        totals.update(line.numbers | line.ranks)
    sheet = {number: getattr(character, number) for number in NUMBERS} | character.ranks
    assert totals == Counter(sheet)
