"""A program written against a release still finds each function and class, and can call it."""

import ast
import inspect
import subprocess
import sys
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name as old

import pytest

from board.old_names import OLD_NAMES
from board.referee import Slip
from gank.models import Character, LedgerLine
from jimothy.models import War
from tests.factories import fresh

LISTS = sorted(Path(__file__).parent.glob("*/interface.txt"))


def fault_in(line):
    path, *parameters = line.split()
    module, _, name = path.rpartition(".")
    try:
        thing = getattr(import_module(module), name)
        required = [each for each in parameters if not each.endswith("=")]
        for passed in (required, parameters) if parameters else ():
            names = [each.strip("*=") for each in passed]
            positional = [each.strip("=") for each in passed if not each.startswith("*")]
            by_name = inspect.signature(thing).bind(**dict.fromkeys(names))
            assert list(by_name.signature.parameters)[: len(positional)] == positional, "order"
    except (ImportError, AttributeError, TypeError, AssertionError) as error:
        return f"{line}: {error}"
    return None


@pytest.mark.parametrize("interface", LISTS, ids=lambda path: path.parent.name)
def test_every_released_name_imports_and_takes_its_arguments(interface):
    lines = interface.read_text().splitlines()
    assert len(lines) > 500
    assert [fault for line in lines if (fault := fault_in(line))] == []


def test_a_program_that_locks_plays_and_stands_still_works(war, encounter):
    log, fighting = old("board.services.log"), old("jimothy.services.fighting")
    with log.locked(War, war.pk) as current:
        fighting.play(current, fighting.attack_by(current.belligerents[0], Decimal(9000)))
        old("board.services.overruling:add_time")(current, 5, freeze=True)
        log.append(current, Slip(headline="A word from a script"))
        old("jimothy.services.standing:stand")(current)
    assert (fresh(war).summary, fresh(war).entry_count) == ("Grenadia to attack", 5)
    assert fresh(war).position().forces_limit == 10_000
    for game, fight, loser in (("jimothy", war, "Grenadia"), ("gank", encounter, "Sable")):
        overruling = old(f"{game}.services.overruling")
        with log.locked(type(fight), fight.pk) as current:
            overruling.forfeit(current, loser)
        assert fight.seats.get(result="lost").name == loser
        with log.locked(type(fight), fight.pk) as current:
            overruling.void(current)
        assert (fresh(fight).summary, fight.seats.exclude(result="").count()) == ("Void", 0)


def test_a_program_that_builds_a_character_still_works(brine, tusk_reach):
    building = old("gank.building")
    reckoning = building.reckon(building.Build(**brine.build), old("gank.catalogue:Catalogue")())
    assert {type(line) for line in reckoning.lines} == {LedgerLine}
    assert building.added_up(Character(), reckoning.lines).body == 18
    assert tusk_reach.region.standing == "Home region"


@pytest.mark.parametrize("first", ["gank.rules.record", "jimothy.names", "board.referee"])
def test_old_names_work_from_the_first_import_and_load_no_django(first):
    code = f"import sys, {first}; from jimothy.rules.state import State\n"
    code += "print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_none_of_our_own_code_imports_an_old_name():
    """mypy, which does not know them either, catches one that is reached as an attribute."""
    old_ones = {
        f"{module}.{name}".removesuffix(".*") for module in OLD_NAMES for name in OLD_NAMES[module]
    }
    checkout = Path(__file__).parents[2]
    folders = ("accounts", "benchmarks", "board", "broadside", "gank", "jimothy", "tests")
    files = {path for folder in folders for path in (checkout / folder).rglob("*.py")}
    used = [
        (path.name, name)
        for path in files - {checkout / "tests/released/record.py"}  # it runs on a release's code
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom)
        for name in (node.module, *(f"{node.module}.{each.name}" for each in node.names))
    ]
    assert len(used) > 1000
    assert [each for each in used if each[1] in old_ones] == []
