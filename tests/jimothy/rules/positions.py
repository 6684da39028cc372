"""Wars for the pure engine, with no database."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from jimothy.rules.engine import apply
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.moves import Attack
from jimothy.rules.state import Nation, opening

NOON = datetime(2031, 3, 1, 12, tzinfo=UTC)


def after(hours, seconds=0):
    return NOON + timedelta(hours=hours, seconds=seconds)


def nation(name, side, level=1, max_hp=20, modifier=0, advanced=False):
    return Nation(
        name=name, side=side, level=level, max_hp=max_hp, modifier=modifier, advanced=advanced
    )


def war_of(*nations, started_at=None, **house_rules):
    nations = nations or (nation("A", 1), nation("B", 2))
    return opening(nations, HouseRules(**house_rules), started_at)


def free_for_all():
    return war_of(nation("A", 1), nation("B", 2), nation("C", 3), started_at=NOON)


def attack(by, forces=1000, at=NOON, **details):
    return Attack(by=by, at=at, defense_forces=Decimal(forces), **details)


def played(state, *moves):
    for move in moves:
        state, _ = apply(state, move)
    return state
