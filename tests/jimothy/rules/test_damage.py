from decimal import Decimal

import pytest

from jimothy.rules.damage import Blow, damage, written
from jimothy.rules.house_rules import HouseRules


def dealt(forces, blow=Blow.ORDINARY, modifier=0, **house_rules):
    return damage(Decimal(forces), blow, modifier, HouseRules(**house_rules)).amount


@pytest.mark.parametrize(
    ("forces", "amount"),
    [("8500", 9), ("9500", 10), ("8499.99", 8), ("500", 1), ("499.99", 0), ("-9000", 0)],
)
def test_halves_round_up_and_negative_forces_count_as_none(forces, amount):
    assert dealt(forces) == amount


def test_rule_4_strength_follows_the_divisor():
    assert dealt(9000, damage_divisor=2000) == 5


def test_rule_5_an_ordinary_attack_is_capped():
    assert [dealt(forces) for forces in (39_499, 40_499, 90_000)] == [39, 40, 40]


@pytest.mark.parametrize(("forces", "amount"), [(9000, 3), (4500, 2), (1499, 0), (90_000, 13)])
def test_rule_6_advanced_combat_takes_a_third_of_the_rounded_and_capped_figure(forces, amount):
    assert dealt(forces, Blow.ADVANCED) == amount


def test_rule_7_a_special_attack_is_rounded_once():
    assert dealt(9400, Blow.SPECIAL) == 28


def test_rule_8_the_minimum_comes_before_the_modifier():
    assert dealt(0, modifier=2, minimum_damage=3) == 5


def test_rule_8_advanced_combat_does_not_divide_the_modifier():
    assert dealt(9000, Blow.ADVANCED, modifier=6) == 9


@pytest.mark.parametrize(("covers", "amount"), [("attack", 44), ("base", 124), ("total", 40)])
def test_rule_9_what_the_cap_covers(covers, amount):
    assert dealt(50_000, Blow.SPECIAL, modifier=4, cap_applies_to=covers) == amount


def test_a_figure_just_under_a_half_is_not_written_as_a_half():
    assert written(Decimal("0.4999999")) == "0.49999…"
