"""The ready-made builds, played against each other. `pytest -s` prints the results."""

from dataclasses import replace
from itertools import permutations

import pytest

from gank.catalogue.entries import Catalogue
from gank.characters import services as characters
from gank.characters import sheets
from gank.models import Character
from gank.rules import building
from gank.rules.fight import opening
from gank.rules.forecast import played_out


def built(name, build, catalogue):
    reckoning = building.reckon(build, catalogue.offers)
    assert reckoning.faults == []
    character = Character(name=name).add(reckoning.lines)
    return sheets.at_full_strength(character, catalogue, [catalogue.entries[build.item]])


def winner(first, second, depth):
    """None for a draw."""
    fight = played_out(opening((first, replace(second, side=2)), free_pairing=False), depth)
    return next(iter(fight.winners), None)


@pytest.mark.parametrize("depth", [1, 3])
def test_every_ready_made_build_wins_and_loses(db, depth):
    catalogue, names = Catalogue(), list(characters.ready_made())
    cast = {name: built(name, characters.ready_made_build(name), catalogue) for name in names}
    results = {(a, b): winner(cast[a], cast[b], depth) for a, b in permutations(names, 2)}
    print(*(f"\n{a} v. {b}: {won or 'drawn'}" for (a, b), won in results.items()))
    losers = {name for pair, won in results.items() for name in pair if won not in (name, None)}
    assert set(results.values()) - {None} == set(names)
    assert losers == set(names)
    assert list(results.values()).count(None) <= 2
