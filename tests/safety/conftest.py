import pytest

from tests.safety import rows


@pytest.fixture
def route_values(governor, outsider, tusk, grenadia, tusk_reach, grenadia_nation, brine, sable):
    return rows.make(governor, outsider, tusk, grenadia, tusk_reach, grenadia_nation, brine, sable)
