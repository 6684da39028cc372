"""Four players against a boss and three minions. `make measure` prints the figures."""

from collections import Counter
from random import Random

import pytest
from django.http import QueryDict

from board.fights import games, log, undo
from board.fights.composer import Composer
from gank.models import Combatant, Encounter
from tests.factories import fresh, player
from tests.gank.campaigns.steps import in_the_cast, in_the_party, open_scene, seat, start_fight
from tests.gank.steps import assert_record_matches
from tests.moves import make_move
from tests.seeds import SEEDS

ACTIONS = {"together", "attack", "listed", "aim", "assist", "flee", "pass", "react", "allow"}
ACTIONS |= {"stunt", "accept_stunt", "decline_stunt", "keep_passing", "end"}


@pytest.fixture
def table(campaign, narrator, tusk, grenadia):
    """The fight, and everyone in it by their id. The party can dodge."""
    players = [tusk, grenadia, player("third"), player("fourth")]
    seat(campaign, *players[2:])
    party = [
        in_the_party(
            campaign,
            narrator,
            each,
            f"Hero {number}",
            **{"mind": 8, "body": 16, "soul": 6, "integrity": 2, "skill_points": 1},
            attributes={"mend": 1, "agility": 3} if number % 2 else {"sweep": 1, "agility": 4},
            item="healing-draught",
        )
        for number, each in enumerate(players)
    ]
    boss = in_the_cast(campaign, narrator, "Boss", mind=9, body=28, soul=6, natural_integrity=7)
    minion = in_the_cast(campaign, narrator, "Minion", mind=3, body=12, natural_integrity=2)
    scene = open_scene(campaign, narrator, *party, boss, minion)
    fight = start_fight(narrator, scene, **{f"count-{minion.pk}": 3})
    return fight, {each.user.pk: each for each in (narrator, *players)}


def composer(fight, each):
    return Composer(games.load(Encounter.objects.get(pk=fight.pk)), each.user, QueryDict())


def test_it_takes_two_or_three_waits_a_rotation_and_one_post_of_the_narrators(table, narrator):
    """A wait is one round of posts by all who are asked at the same time."""
    fight, everyone = table
    Combatant.objects.update(is_hidden=False)  # so that the composer suggests moves that work
    waits, narrated, with_reactions, posts = Counter(), Counter(), set(), 0
    while (fight := fresh(fight)).is_open:
        rotation, tasks = fight.position.rotation, list(fight.fight_tasks.all())
        assert rotation < 20
        waits[rotation] += 1
        with_reactions |= {rotation for task in tasks if task.code == "react"}
        for task in tasks:
            if fight.fight_tasks.filter(player=task.player, code=task.code).exists():
                each = everyone[task.player_id]
                make_move(each, fight, composer(fight, each).selected.label)
                narrated[rotation] += each is narrator
                posts += 1
    print(f"\n{fight.summary}: {posts} posts and {waits.total()} waits in {len(waits)} Rotations")
    print(f"Waits in each: {list(waits.values())}. The narrator's posts: {list(narrated.values())}")
    assert with_reactions
    assert all(count <= 2 + (rotation in with_reactions) for rotation, count in waits.items())
    assert max(narrated.values()) == 1
    assert_record_matches(narrator.get(fight), fight)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_matches_its_record_and_undo_restores_it_exactly(table, narrator, seed):
    (fight, everyone), random = table, Random(seed)
    positions = {0: fresh(fight).state}
    for _ in range(30):
        if not (tasks := list(fresh(fight).fight_tasks.order_by("pk"))):
            break
        each = everyone[random.choice(tasks).player_id]
        offered = [
            it.label
            for it in composer(fight, each).choices
            if it.goes_stale and not it.why_not and it.is_valid() and it.action in ACTIONS
        ]
        make_move(each, fight, random.choice(offered), "Words.")
        positions[fresh(fight).last_move] = fresh(fight).state
    assert_record_matches(narrator.get(fight), fight)
    for number in random.sample(sorted(positions)[:-1], 4):
        with log.changing(Encounter, fight.pk) as current:
            undo.return_to(current, number)
        assert fresh(fight).state == positions[number]
