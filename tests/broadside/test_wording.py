"""Wording and links that are easily got wrong."""

from datetime import timedelta

import pytest

from board.templatetags.board import when
from board.time import now
from tests.factories import PASSWORD, NationFactory, declare
from tests.jimothy.arrange import set_level
from tests.jimothy.steps import changes_rules
from tests.moves import make_move


@pytest.mark.parametrize(
    ("minutes", "words"), [(-148, "2 hours ago"), (-59, "59 minutes ago"), (4260, "in 71 hours")]
)
def test_a_time_is_told_in_the_unit_that_a_person_would_use(wait, minutes, words):
    assert f"({words})" in when(now() + timedelta(minutes=minutes))


def test_joining_from_a_claim_link_comes_back_to_it(governor, visitor):
    NationFactory(name="Unclaimed", claim_token="token")
    joining = visitor.get("/jimothy/claim/token/").follow("Sign up")
    page = joining.submit("Sign Up", username="pat", password1=PASSWORD, password2=PASSWORD)
    assert page.texts("h1") == ["Claim Unclaimed"]


def test_the_ladder_gives_the_modifier(visitor, tusk_reach):
    set_level(tusk_reach, 6, modifier=4)
    assert visitor.get("/jimothy/regions/jimothy/").texts("td")[2:5] == ["6", "35", "+4"]


def test_debts_do_not_run_together(tusk_reach, grenadia_nation, saltmarch, request):
    tusk, *losers = map(request.getfixturevalue, ("tusk", "grenadia", "outsider"))
    war = declare(tusk_reach, grenadia_nation, saltmarch, stakes="A song.")
    for player in losers:
        make_move(player, war, "Accept the war and its stakes")
    make_move(tusk, war, "Attack")
    for player in losers:
        page = player.play(war, "Surrender")
    assert "Owed by Grenadia. Owed by Saltmarch." in page


def test_moderators_names_do_not_run_together(governor, officer, tusk, tusk_reach):
    changes_rules(governor, open_to_all=False)
    assert "(governor, officer)" in tusk.get(tusk_reach)


def test_the_practice_nation_is_no_link(tusk, tusk_reach):
    assert not tusk.get(tusk_reach).submit("Practise now").select("a[href='']")


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("jimothy", "rounded again. Ruling"),
        ("jimothy", "Ruling The very first turn"),
        ("gank", "Ruling A narrator picks one of these sizes"),
    ],
)
def test_the_rulebooks_mark_their_rulings(visitor, game, words):
    assert words in visitor.get(f"/rules/{game}/")
