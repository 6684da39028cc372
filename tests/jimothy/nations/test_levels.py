import pytest

from tests.jimothy import arrange
from tests.jimothy.arrange import beats, set_level
from tests.jimothy.steps import attacks, declares, ending, stat_block

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")

CHOICE = "HP or modifier?"


@pytest.fixture
def tusk_wins(tusk, tusk_reach, grenadia, grenadia_nation):
    def at_levels(winner, loser, losers_modifier=0):
        set_level(tusk_reach, winner)
        set_level(grenadia_nation, loser, losers_modifier)
        return beats(tusk, tusk_reach, grenadia, grenadia_nation)

    return at_levels


@pytest.mark.parametrize(
    ("loser", "level", "why"), [(2, 4, "at most 1 level below"), (1, 3, "more than 1 level below")]
)
def test_rule_25_a_winner_gains_unless_far_above(tusk_wins, tusk, tusk_reach, loser, level, why):
    war = tusk_wins(3, loser)
    assert why in tusk.get(war).slips[-1]
    assert stat_block(tusk, tusk_reach)[0] == level
    assert ending(tusk, war) == "Victory for Tusk Reach"


@pytest.mark.parametrize(
    ("winner", "level", "why"), [(3, 0, "at most 2 levels above"), (4, 1, "more than 2 levels")]
)
def test_rule_26_a_loser_drops_unless_far_below(
    tusk_wins, tusk, grenadia_nation, winner, level, why
):
    assert why in tusk.get(tusk_wins(winner, 1)).slips[-1]
    assert stat_block(tusk, grenadia_nation)[0] == level


def test_rule_26_a_second_loss_finds_nothing_left(war, tusk, tusk_reach, outsider, saltmarch):
    arrange.attack(tusk, war, 0)
    beats(outsider, saltmarch, tusk, tusk_reach)
    tusk.play(war, "Surrender")
    assert stat_block(tusk, tusk_reach) == (0, 15, 0)
    assert "Lost: no level was left to lose" in tusk.get(tusk_reach)
    assert ending(tusk, war) == "Victory for Grenadia"


def test_rule_27_a_level_is_worth_5_hp(tusk_wins, tusk, tusk_reach, grenadia_nation):
    tusk_wins(1, 1)
    assert stat_block(tusk, tusk_reach) == (2, 25, 0)
    assert stat_block(tusk, grenadia_nation) == (0, 15, 0)


def test_rule_28_there_is_no_choice_below_level_5(tusk_wins, tusk, tusk_reach):
    tusk_wins(3, 3)
    assert CHOICE not in tusk.get(tusk_reach)
    page = tusk.post("/jimothy/nations/tusk_reach/switch/", {"to": "modifier:on"})
    assert "from level 5" in page.error


def test_rule_28_level_5_may_be_taken_as_damage_and_switched_back(tusk_wins, tusk, tusk_reach):
    tusk_wins(4, 4)
    page = tusk.get(tusk_reach)
    assert CHOICE in page
    for _ in range(2):
        page.submit("Switch to 35 HP and +2 damage")
        assert stat_block(tusk, tusk_reach) == (5, 35, 2)
    tusk.get(tusk_reach).submit("Switch to 40 HP and +0 damage")
    assert stat_block(tusk, tusk_reach) == (5, 40, 0)


def test_rule_28_a_loser_may_pay_with_its_modifier(tusk_wins, grenadia, grenadia_nation):
    tusk_wins(5, 5, losers_modifier=2)
    grenadia.get(grenadia_nation).submit("Switch to 35 HP and +0 damage")
    assert stat_block(grenadia, grenadia_nation) == (4, 35, 0)


def test_rule_28_at_5_hp_the_modifier_must_pay(tusk_wins, grenadia, grenadia_nation):
    tusk_wins(1, 1, losers_modifier=6)
    assert stat_block(grenadia, grenadia_nation) == (0, 5, 4)
    assert CHOICE not in grenadia.get(grenadia_nation)


def test_rule_28_the_choice_closes_when_the_next_war_starts(tusk_wins, tusk, tusk_reach, grenadia):
    tusk_wins(4, 4)
    war = declares(tusk, "Grenadia")
    arrange.accept(grenadia, war)
    page = tusk.get(tusk_reach)
    attacks(tusk, war, 0)
    assert "The choice closed" in page.submit("Switch to 35 HP").error


def test_the_ledger_links_each_change_to_its_war(tusk_wins, visitor, tusk_reach):
    war = tusk_wins(1, 1)
    page = visitor.get(tusk_reach)
    assert "Level 2 (+1 level, +5 HP). Won:" in page
    assert page.select(".chart + ul a")[0].get("href") == war.get_absolute_url()
    assert "1 won · 0 lost" in page
