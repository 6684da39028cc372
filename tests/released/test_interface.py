"""A program written against a release still finds each function and class, and can call it."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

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
