import pytest


@pytest.fixture
def members(tusk, grenadia, tusk_reach, grenadia_nation):
    tusk.get(tusk_reach).submit("Join the Association")
    grenadia.get(grenadia_nation).submit("Join the Association")
