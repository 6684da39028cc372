"""A nation's player changes while its war waits to be confirmed."""

import pytest

from jimothy.models import Nation, War
from tests.factories import rule
from tests.jimothy.rmb.steps import counts

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")

BOTH_ASKED = {"tusk has yet to answer", "outsider has yet to answer"}


@pytest.fixture
def pasted(tusk, tusk_reach):
    return counts(tusk).url


def answers(player, url):
    return set(player.get(url).texts("#words span"))


def is_asked(player):
    return "Confirm the war" in player.get("/inbox/").texts(".waiting .button")


def founds(player, name):
    return player.get("/jimothy/found/").submit("Add the", name=name)


def test_a_nation_is_founded(pasted, tusk, outsider):
    founds(outsider, "Grenadia")
    assert answers(tusk, pasted) == BOTH_ASKED
    for each in (tusk, outsider):
        each.get("/inbox/").follow("Confirm the war").submit("Confirm the war")
    assert War.objects.exists()


def test_a_nation_is_claimed(pasted, governor, tusk, outsider):
    roster = governor.get("/jimothy/roster/").submit("Preview", roster="Grenadia,1")
    link = roster.submit("Import them").texts("#claims code")[0]
    outsider.get(link).submit("It is mine")
    assert answers(tusk, pasted) == BOTH_ASKED


def test_a_nation_is_transferred(grenadia_nation, pasted, officer, tusk, grenadia, outsider):
    rule(officer, grenadia_nation, "Transfer", to="outsider")
    assert answers(tusk, pasted) == BOTH_ASKED
    assert (is_asked(grenadia), is_asked(outsider)) == (False, True)


def test_a_nation_is_renamed_into_it_and_removed(pasted, tusk, outsider, saltmarch):
    outsider.get(saltmarch).follow("Rename").submit("Rename", name="Grenadia")
    assert answers(tusk, pasted) == BOTH_ASKED
    outsider.get(Nation.objects.get(slug="grenadia")).follow("Remove").submit("Remove it for good")
    assert (is_asked(tusk), is_asked(outsider)) == (False, False)


def test_another_nation_resets_no_confirmation(grenadia_nation, pasted, tusk, outsider):
    founds(outsider, "Icemark")
    assert "tusk has confirmed" in answers(tusk, pasted)
