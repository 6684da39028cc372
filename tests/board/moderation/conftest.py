import pytest

from broadside.replay import replay
from tests.factories import fresh


@pytest.fixture
def won_war(war, tusk, grenadia):
    for player in (tusk, grenadia, tusk):
        player.play(war, "Attack", "Fire!")
    return fresh(war)


@pytest.fixture
def won_encounter(encounter, tusk, grenadia):
    """Brine has won at Integrity 5, and Sable has 5 too."""
    tusk.play(encounter, "Attack")
    grenadia.play(encounter, "Attack")
    grenadia.play(encounter, "Yield")
    return fresh(encounter)


@pytest.fixture
def replayed(visitor):
    return lambda fight: replay(visitor.get(fight).follow("Record").response.json())
