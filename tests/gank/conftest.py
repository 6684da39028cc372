from datetime import timedelta

import pytest

from board.time import now
from tests.factories import make_character, open_encounter, player
from tests.gank.steps import narrated_encounter
from tests.moves import make_move


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(now(), tick=False)
    return lambda **span: time_machine.shift(timedelta(**span))


@pytest.fixture
def narrator(governor):
    return player("narrator")


@pytest.fixture
def marrow(outsider):
    return make_character(outsider, "Marrow", mind=8, body=11, soul=11)


@pytest.fixture
def narrated(narrator, tusk, grenadia, outsider, brine, sable, marrow):
    """A lasting free-for-all under way, in the order Brine, Sable, Marrow."""
    encounter = narrated_encounter(narrator, brine, sable, marrow)
    for each in (tusk, grenadia, outsider):
        make_move(each, encounter, "Accept the invitation")
    make_move(narrator, encounter, "Begin the encounter")
    return encounter


@pytest.fixture
def spar(tusk, grenadia):
    """Starts a spar in which tusk's Ours, built as asked, acts before grenadia's Theirs."""

    def start(ours=None, theirs=None, **terms):
        first = make_character(tusk, "Ours", **{"mind": 11, "body": 14, "soul": 5} | (ours or {}))
        encounter = open_encounter(
            first, make_character(grenadia, "Theirs", **theirs or {}), **terms
        )
        make_move(grenadia, encounter, "Accept the invitation")
        return encounter

    return start
