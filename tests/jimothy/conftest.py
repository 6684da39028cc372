import pytest


@pytest.fixture
def members(tusk, grenadia, tusk_reach, grenadia_nation):
    tusk.get(tusk_reach).submit("Join the Association")
    grenadia.get(grenadia_nation).submit("Join the Association")


@pytest.fixture(autouse=True)
def _check_stored_tasks(stored_tasks_are_checked):
    """Jimothy has no random play outside fights, so all of its tests make this check."""
