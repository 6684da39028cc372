from datetime import UTC, datetime, timedelta

import pytest

from board import clock
from tests.factories import NationFactory


@pytest.fixture
def wait(time_machine):
    """Time stands still except here. Ask for it before any fixture that starts a clock."""
    time_machine.move_to(datetime.now(UTC), tick=False)

    def let_pass(**span):
        time_machine.shift(timedelta(**span))
        clock.tick()

    return let_pass


@pytest.fixture
def saltmarch(outsider):
    return NationFactory(name="Saltmarch", owner=outsider.user)


@pytest.fixture
def members(tusk, grenadia, tusk_reach, grenadia_nation):
    tusk.get(tusk_reach).submit("Join the Association")
    grenadia.get(grenadia_nation).submit("Join the Association")
