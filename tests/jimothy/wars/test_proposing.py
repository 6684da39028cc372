import pytest

from jimothy.models import War
from tests.factories import NationFactory
from tests.jimothy.arrange import set_level
from tests.jimothy.steps import WITHDRAW, attacks, declares, standing, stat_block, try_declaring

pytestmark = pytest.mark.usefixtures("tusk_reach", "grenadia_nation")


def test_rule_12_a_declaration_may_be_declined_at_no_cost(tusk, grenadia, grenadia_nation):
    war = declares(tusk, "grenadia")
    grenadia.play(war, "Decline")
    assert standing(tusk, war) == "Grenadia declines"
    assert stat_block(tusk, grenadia_nation) == (1, 20, 0)


def test_each_side_sees_what_it_stands_to_gain_or_lose(tusk, grenadia, tusk_reach):
    set_level(tusk_reach, 4)
    page = grenadia.get(declares(tusk, "Grenadia"))
    assert page.texts(".fight-notes td") == [
        *("Tusk Reach, level 4", "0", "−1"),
        *("Grenadia, level 1", "+1", "0"),
    ]


def test_rule_16_the_declarer_attacks_first_once_the_war_is_accepted(tusk, grenadia):
    war = declares(tusk, "Grenadia")
    assert "Attack" not in tusk.get(war).moves
    assert "Attack" not in grenadia.play(war, "Accept the war").moves
    assert "Attack" in tusk.get(war).moves


def test_rule_16_the_first_to_strike_goes_first(tusk, grenadia):
    war = declares(tusk, "Grenadia", first_to_strike=True)
    grenadia.play(war, "Accept the war")
    too_slow = tusk.get(war)
    attacks(grenadia, war, 1000)
    assert "moved on" in too_slow.play("Attack").error
    assert standing(tusk, war) == "Tusk Reach to attack"


def test_rule_16_declaring_back_only_accepts(tusk, grenadia):
    war = declares(tusk, "Grenadia")
    assert declares(grenadia, "Tusk Reach") == war
    assert standing(tusk, war) == "Tusk Reach to attack"


def test_declaring_back_with_terms_keeps_them_and_accepts_nothing(tusk, grenadia):
    war = declares(tusk, "Grenadia")
    page = try_declaring(grenadia, "Tusk Reach", stakes="A cake.")
    assert "declaring back only accepts" in page.error
    assert "A cake." in page.html
    assert "Accept the war" in grenadia.get(war).moves


def test_declaring_back_does_not_accept_a_war_of_three(tusk, grenadia, saltmarch):
    declares(tusk, "Grenadia, Saltmarch")
    assert "already have an open war" in try_declaring(grenadia, "Tusk Reach").error


def test_rule_17_anyone_may_withdraw_until_the_first_attack(war, tusk, grenadia):
    assert WITHDRAW in grenadia.get(war).moves
    assert WITHDRAW not in attacks(tusk, war, 1000).moves + grenadia.get(war).moves


def test_rule_17_withdrawing_costs_nothing_and_frees_the_pair(war, tusk, tusk_reach):
    tusk.play(war, WITHDRAW)
    assert stat_block(tusk, tusk_reach) == (1, 20, 0)
    assert declares(tusk, "Grenadia") != war


def test_rule_17_a_declaration_lapses_after_14_days(wait, war, tusk):
    wait(days=14)
    assert standing(tusk, war) == "Tusk Reach to attack"
    wait(seconds=1)
    assert War.objects.get().summary == "The declaration lapsed after 14 days"


def test_rule_17_one_account_is_never_on_opposing_sides(tusk):
    NationFactory(name="Walrus Bay", owner=tusk.user)
    assert "have one owner" in try_declaring(tusk, "Walrus Bay").error


def test_rule_17_two_nations_have_one_open_war(war, tusk, grenadia, outsider, saltmarch):
    assert "already have an open war" in try_declaring(tusk, "Grenadia").error
    assert "already have an open war" in try_declaring(grenadia, "Tusk Reach").error
    page = try_declaring(outsider, "Tusk Reach, Grenadia", free_for_all=True)
    assert "already have an open war" in page.error
