"""Set-up through the services, which is quicker than the pages. `steps` uses the pages."""

from decimal import Decimal

from board.fights.choice import Submission
from jimothy.models import HouseRulesVersion, Nation
from jimothy.regions import services as regions
from jimothy.wars import fighting, proposing
from tests.factories import declare, fresh


def _submission(player, war):
    return Submission(war.pk, player.user, war.seats.get(player=player.user).pk, None)


def accept(player, war):
    """Accepts any stakes too."""
    proposing.accept(_submission(player, war), stakes=True)


def attack(player, war, forces, **fields):
    fighting.attack(_submission(player, war), defense_forces=Decimal(forces), **fields)


def surrender(player, war):
    fighting.surrender(_submission(player, war))


def house_rules(governor, **figures):
    """Puts a new version in force, with no ruling."""
    version = HouseRulesVersion.in_force()
    for name, value in {"pk": None, **figures}.items():
        setattr(version, name, value)
    regions.change_house_rules(governor=governor.user, version=version)


def beats(player, nation, loser, losing_nation, **terms):
    war = declare(fresh(nation), fresh(losing_nation), **terms)
    accept(loser, war)
    attack(player, war, 0)
    surrender(loser, war)
    return war


def set_level(nation, level, modifier=0, **fields):
    max_hp = 15 + 5 * level - 5 * modifier // 2
    rows = Nation.objects.filter(pk=nation.pk)
    rows.update(level=level, modifier=modifier, max_hp=max_hp, **fields)
    nation.refresh_from_db()
