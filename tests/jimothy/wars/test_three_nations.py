import pytest

from tests.factories import NationFactory
from tests.jimothy import arrange
from tests.jimothy.steps import ATTACK, attacks, declares, ending, standing, stat_block

pytestmark = pytest.mark.usefixtures("tusk_reach", "grenadia_nation", "saltmarch")


@pytest.fixture
def declared(tusk, grenadia, outsider):
    def accepted_by_all(enemies, **terms):
        war = declares(tusk, enemies, **terms)
        arrange.accept(grenadia, war)
        arrange.accept(outsider, war)
        return war

    return accepted_by_all


def test_rule_23_the_page_warns_and_one_refusal_is_enough(tusk, grenadia, outsider):
    war = declares(tusk, "Grenadia", allies="Saltmarch")
    assert "not balanced" in grenadia.play(war, "Accept the war").texts(".fight-notes")[0]
    assert ATTACK not in tusk.get(war).moves
    outsider.play(war, "Decline")
    assert standing(tusk, war) == "Saltmarch declines"


def test_rule_23_a_free_for_all_skips_the_fallen(declared, tusk, outsider, grenadia):
    war = declared("Grenadia, Saltmarch", free_for_all=True)
    attacks(tusk, war, 20_000, target="Grenadia")
    assert grenadia.get(war).moves == []
    attacks(outsider, war, 20_000)
    assert ending(tusk, war) == "Victory for Saltmarch"


def test_rule_23_one_player_may_field_two_allies(tusk, grenadia):
    NationFactory(name="Walrus Bay", owner=tusk.user)
    war = declares(tusk, "Grenadia", allies="Walrus Bay")
    tusk.play(war, "Accept the war")
    grenadia.play(war, "Accept the war")
    attacks(tusk, war, 1000)
    attacks(grenadia, war, 1000, target="Walrus Bay")
    assert "Walrus Bay has 19 HP" in attacks(tusk, war, 1000).slips[-1]


def test_rule_24_the_fallen_win_with_their_side_when_the_war_ends(
    declared, tusk, grenadia, outsider, tusk_reach
):
    war = declared("Grenadia", allies="Saltmarch")
    attacks(tusk, war, 1000)
    attacks(grenadia, war, 20_000, target="Tusk Reach")
    assert stat_block(tusk, tusk_reach) == (1, 20, 0)
    attacks(outsider, war, 20_000)
    assert ending(tusk, war) == "Victory for Tusk Reach and Saltmarch"
    assert stat_block(tusk, tusk_reach) == (2, 25, 0)


def test_rule_20_a_forfeit_puts_out_only_the_late_nation(wait, declared, tusk):
    war = declared("Grenadia, Saltmarch")
    attacks(tusk, war, 1000, target="Grenadia")
    wait(hours=73)
    assert standing(tusk, war) == "Saltmarch to attack"
    wait(hours=73)
    assert ending(tusk, war) == "Victory for Tusk Reach"


def test_rule_21_peace_needs_everyone_still_in(declared, tusk, grenadia, outsider):
    war = declared("Grenadia, Saltmarch", free_for_all=True)
    attacks(tusk, war, 1000)
    tusk.play(war, "Offer peace")
    grenadia.play(war, "Agree to peace")
    assert standing(tusk, war) == "Grenadia to attack"
    outsider.play(war, "Agree to peace")
    assert ending(tusk, war) == "Ended in peace"
