import pytest

from broadside.replay import replay
from tests.factories import fresh
from tests.moves import make_move


@pytest.fixture
def won_war(war, tusk, grenadia):
    for player in (tusk, grenadia, tusk):
        make_move(player, war, "Attack", "Fire!")
    return fresh(war)


@pytest.fixture
def won_encounter(encounter, tusk, grenadia):
    """Brine has won at Integrity 5, and Sable has 5 too."""
    make_move(tusk, encounter, "Attack")
    make_move(grenadia, encounter, "Attack")
    make_move(grenadia, encounter, "Yield")
    return fresh(encounter)


@pytest.fixture
def replayed():
    return lambda fight: replay(fresh(fight).record())
