"""A campaign's page lists the latest of its cast and its handouts, and offers the rest."""

import pytest

from gank.campaigns import handouts
from gank.campaigns.views import pages
from gank.models import Handout
from tests.gank.campaigns.steps import in_the_cast


@pytest.fixture(autouse=True)
def _two_are_listed(monkeypatch):
    monkeypatch.setattr(pages, "LISTED", 2)


def test_the_earlier_cast_is_a_link_away(campaign, narrator, tusk):
    for name in ("Ash", "Birch", "Cedar"):
        in_the_cast(campaign, narrator, name)
    page = narrator.get(campaign)
    assert page.texts("#cast b") == ["Birch", "Cedar"]
    assert "Show the earlier cast too" not in tusk.get(campaign)  # they are all unseen
    page = page.follow("Show the earlier cast too")
    assert page.texts("#cast b") == ["Ash", "Birch", "Cedar"]
    assert "Show the earlier cast too" not in page


def test_hidden_handouts_take_no_place_in_a_players_list(campaign, narrator, tusk):
    for title in ("Map", "Letter", "Riddle"):
        handout = Handout(campaign=campaign)
        handouts.write(player=narrator.user, handout=handout, title=title, text="Look.")
        if title != "Riddle":
            handouts.set_shown(player=narrator.user, handout=handout, is_shown=True)
    page = narrator.get(campaign)
    assert page.texts("#handouts a") == ["Letter", "Riddle"]
    whole = page.follow("Show earlier handouts too")
    assert whole.texts("#handouts a") == ["Map", "Letter", "Riddle"]
    for theirs in (tusk.get(campaign), tusk.get(whole.url)):
        assert theirs.texts("#handouts a") == ["Map", "Letter"]
        assert "Show earlier handouts too" not in theirs
