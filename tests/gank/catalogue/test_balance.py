"""Builds played against each other by the rules. `make measure` prints the figures."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations, product
from random import Random

import pytest

from gank.catalogue.entries import Catalogue
from gank.characters import services as characters
from gank.characters import sheets
from gank.models import Character
from gank.rules import building, moves
from gank.rules.character import ABILITIES
from gank.rules.engine import apply
from gank.rules.fight import opening
from gank.rules.forecast import played_out
from gank.rules.tactics import best_move

RANDOM_BUILDS = 40


@pytest.fixture
def catalogue(db):
    return Catalogue()


def built(name, build, catalogue):
    reckoning = building.reckon(build, catalogue.offers)
    assert reckoning.faults == []
    character = Character(name=name).add(reckoning.lines)
    return sheets.at_full_strength(character, catalogue, [catalogue.entries[build.item]])


def ready_made(catalogue):
    return [built(it, characters.ready_made_build(it), catalogue) for it in characters.ready_made()]


def duel(first, second):
    return opening((first, replace(second, name=f"{second.name} 2", side=2)), free_pairing=False)


def random_build(random, catalogue):
    """Buys attributes at random, and spends what is left on Integrity and Skill Points."""
    items = [it for it in catalogue.of_kind("item") if it.starting_pick]
    for_sale = [it.slug for it in catalogue.for_sale(at_creation=True) if it.kind == "special"]
    while True:
        low, high = sorted(random.choices(range(31), k=2))
        build = building.Build(
            species=random.choice(catalogue.of_kind("species")).slug,
            body_type=random.choice(catalogue.of_kind("body_type")).slug,
            scores=dict(zip(ABILITIES, (low, high - low, 30 - high), strict=True)),
            integrity=random.randint(0, 4),
            skill_points=random.randint(0, 3),
            attributes=dict.fromkeys(random.sample(for_sale, random.randint(0, 3)), 1)
            | {"agility": random.randint(1, 5)},
            item=random.choice(items).slug,
        )
        if not building.reckon(build, catalogue.offers).faults:
            return build


@pytest.mark.parametrize("depth", [1, 3])
def test_every_pairing_of_ready_made_builds_ends_and_none_beats_all(catalogue, depth):
    builds, wins, endless = ready_made(catalogue), Counter(), 0
    for first, second in product(builds, builds):
        end = played_out(duel(first, second), depth)
        endless += not end.over
        if first != second:
            wins[(first, second)[end.winning_side == 2].name] += 1
    print(f"\nLooking {depth} ahead: {endless} of 16 pairings never end. Wins of 6: {dict(wins)}")
    assert endless == 0
    assert all(0 < wins[each.name] < len(list(permutations(builds, 2))) / 2 for each in builds)


def test_duels_of_random_builds_end_and_vary(catalogue):
    random = Random(1)
    builds = [
        built(str(n), random_build(random, catalogue), catalogue) for n in range(RANDOM_BUILDS)
    ]
    repeated = made = 0
    wins = Counter()
    for first, second in combinations(builds, 2):
        fight, last = duel(first, second), {}
        while not fight.over:
            assert fight.rotation < 60, (first, second)
            move = best_move(fight, 1)
            if isinstance(move, moves.AnyMoveAction):
                made += 1
                repeated += last.get(move.by) == move
                last[move.by] = move
            fight = apply(fight, move)[0]
        wins[(first, second)[fight.winning_side == 2].name] += 1
    best = max(wins.values())
    print(f"\n{repeated / made:.0%} of {made} Move Actions repeat the fighter's last")
    print(f"The best of {len(builds)} random builds wins {best} of {len(builds) - 1} duels")
    assert repeated / made < 0.4
    assert best < len(builds) - 1
